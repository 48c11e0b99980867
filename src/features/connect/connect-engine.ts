import { ConnectClient, PROBE_PREFIX, unaddressable } from '../../adapters/connect/index.ts';
import type { ConnectionTest } from '../../contract/connection.ts';
import type { EngineSpec } from '../../contract/engines.ts';
import { Shape } from '../../contract/fields.ts';
import { ConnectorConfig, type Job, type JobSpec } from '../../contract/jobs/job.ts';
import { pointer } from '../../contract/problem.ts';
import { HeddleError, invalid, invalidField } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { packagePath } from '../../platform/package-files.ts';
import type { EngineResource } from '../engines/index.ts';
import type { Health } from '../health/index.ts';
import { asText, connectorOf, type EngineSession, type JobEngine, type TextConfig } from '../jobs/index.ts';
import type { Findings } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import {
  absorbConfig,
  deadLetterTopicOf,
  directionOf,
  groupOf,
  isTolerant,
  renderConfig,
  TOLERANCE,
  type Direction,
} from './config.ts';
import { testConnect } from './connection-test.ts';
import { Manifests } from './manifests.ts';
import { otherType, Plugins } from './plugins.ts';
import { secretDestinations } from './secret-keys.ts';
import { ConnectSession } from './session.ts';

const FlatConfig = Shape({ connectorConfig: ConnectorConfig });

function checkNames(spec: JobSpec): void {
  const connector = connectorOf(spec);
  const path = spec.connector === undefined ? '/name' : '/connector';
  const hint = spec.connector === undefined ? 'Choose another name, or give `connector` another.' : undefined;
  const obstacle = unaddressable(connector);
  if (obstacle) throw invalidField(path, `${obstacle}; it would create it, and never reach it again`, hint);
  if (connector !== connector.trim() || /\p{Cc}/u.test(connector))
    throw invalidField(path, 'must not have spaces around it, or hold control characters');
  if (connector.startsWith(PROBE_PREFIX))
    throw invalidField(path, `must not start with ${PROBE_PREFIX}, which Heddle keeps for itself`, hint);
  if ((spec.connectorConfig.name ?? connector) !== connector) {
    throw invalidField(
      '/connectorConfig/name',
      `differs from the connector's name, "${connector}"`,
      'Leave it out.',
    );
  }
}

/** Kafka Connect as an engine for jobs. */
export class ConnectEngine implements JobEngine {
  readonly category = 'connect';
  readonly manifests: Manifests;
  readonly #parts: { platform: Platform; systems: Systems; health: Health };

  constructor(platform: Platform, systems: Systems, health: Health) {
    this.manifests = new Manifests(packagePath('connectors'), platform.validator);
    this.#parts = { platform, systems, health };
  }

  describe(spec: JobSpec): Pick<Job, 'connectorType' | 'direction' | 'deadLetterTopic'> {
    const direction = this.#direction(spec.connectorConfig);
    return {
      connectorType:
        this.manifests.find(spec.connectorConfig['connector.class'])?.type ?? otherType(direction),
      direction,
      deadLetterTopic: deadLetterTopicOf(spec, direction),
    };
  }

  groupOf(spec: JobSpec): string {
    return groupOf(connectorOf(spec), asText(spec.connectorConfig));
  }

  normalize({ connectorConfig, udfUpload }: JobSpec): Pick<JobSpec, 'connectorConfig'> {
    if (udfUpload) throw invalidField('/udfUpload', 'is only for transforms');
    this.#parts.platform.validator.check(FlatConfig, { connectorConfig });
    return { connectorConfig: asText(connectorConfig) };
  }

  destinations({ connectorConfig }: Pick<JobSpec, 'connectorConfig'>, key: string): unknown {
    return secretDestinations(asText(connectorConfig), key);
  }

  async validate(
    engine: EngineSpec,
    spec: JobSpec,
    { mustBeNew }: { mustBeNew: boolean },
  ): Promise<Findings> {
    checkNames(spec);
    const config = this.render(spec, null);
    if (spec.jobConfig?.deadLetters && !isTolerant(config)) {
      throw invalidField(
        pointer(['connectorConfig', TOLERANCE]),
        'must be all, or left out, when deadLetters is on',
      );
    }
    if (
      spec.jobConfig?.setAsideRejectedRows &&
      !this.manifests.find(config['connector.class'])?.singleRecordConfig
    ) {
      throw invalidField(
        '/jobConfig/setAsideRejectedRows',
        'works only for a sink whose manifest has singleRecordConfig',
      );
    }
    const client = new ConnectClient(engine.config);
    if (mustBeNew && (await client.names()).includes(connectorOf(spec))) {
      throw new HeddleError('already_exists', `The connector "${connectorOf(spec)}" exists already.`, {
        hint: 'Take it over with PUT.',
      });
    }
    const { fields, secretKeys } = await new Plugins(client, this.manifests).validate(config);
    const errors = fields.flatMap(({ name, errors: messages }) =>
      messages.map((message) => ({ path: pointer(['connectorConfig', name]), message })),
    );
    if (errors.length > 0) throw invalid(errors);
    return { secretPaths: secretKeys.map((key) => [key]) };
  }

  requireReachable(spec: JobSpec): void {
    const obstacle = unaddressable(connectorOf(spec));
    if (obstacle) throw new HeddleError('conflict', `${obstacle}.`);
  }

  render(spec: JobSpec, observed: TextConfig | null): TextConfig {
    return renderConfig(spec, this.#direction(spec.connectorConfig), observed);
  }

  absorb(spec: JobSpec, observed: TextConfig): JobSpec {
    return absorbConfig(spec, this.#direction(observed), observed);
  }

  test(engine: EngineSpec, signal: AbortSignal): Promise<ConnectionTest> {
    return testConnect(engine, this.#parts.systems, signal);
  }

  open(engine: EngineResource): EngineSession {
    return new ConnectSession(engine.spec, { ...this.#parts, manifests: this.manifests });
  }

  #direction(config: JobSpec['connectorConfig']): Direction {
    return directionOf(config, this.manifests.find(config['connector.class']));
  }
}
