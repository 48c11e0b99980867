import {
  ConnectError,
  ifRefused,
  type ConnectClient,
  type KeyDefinition,
  type ValidationResult,
} from '../../adapters/connect/index.ts';
import { MASK } from '../../contract/fields.ts';
import { jobKind } from '../../contract/jobs/job.ts';
import type { ConfigField, Plugin } from '../../contract/plugins.ts';
import { HeddleError, invalidField, summarize } from '../../platform/errors.ts';
import { asText, rootCause, type TextConfig } from '../jobs/index.ts';
import { maskSecrets, scrub, secretsOf } from '../resources/index.ts';
import { isNameOf, type Manifests } from './manifests.ts';
import { isSecretKey } from './secret-keys.ts';

const CLASS_PATH = '/connectorConfig/connector.class';
export const WITHHELD =
  "is not valid. Connect's reason is withheld, since it may quote what a ${provider:…} reference stands for";

/** Connect resolves such a value before it validates it. */
export const isReferring = (value: string | null | undefined): boolean => /\$\{[^{}:]+:/.test(value ?? '');

export const otherType = (direction: 'source' | 'sink'): string => `CONNECT_${direction.toUpperCase()}_OTHER`;

/** The connector plugins of one engine: what is installed, which keys they take, and whether a config fits. */
export class Plugins {
  readonly #client: ConnectClient;
  readonly #manifests: Manifests;
  readonly #definitions = new Map<string, KeyDefinition[]>();

  constructor(client: ConnectClient, manifests: Manifests) {
    this.#client = client;
    this.#manifests = manifests;
  }

  async list(signal?: AbortSignal): Promise<Plugin[]> {
    return (await this.#client.plugins(signal)).map(({ class: name, type: direction, version = null }) => {
      const known = this.#manifests.find(name);
      const fits = known && isNameOf(String(known.example['connector.class']), name);
      const simple = name.replace(/^.*\.|Connector$/g, '');
      return {
        class: name,
        direction,
        version,
        connectorType: known?.type ?? otherType(direction),
        title: known ? `${known.title}${fits ? '' : ` (${simple})`}` : simple,
        example: fits ? asText(known.example) : null,
      };
    });
  }

  async secretKeys(config: TextConfig, signal?: AbortSignal): Promise<string[]> {
    const name = config['connector.class']?.trim();
    if (name && !this.#definitions.has(name)) {
      // The plugin may be gone, or the worker older than this route. Either may change, so a refusal is not kept.
      const definitions = await this.#client.definitions(name, signal).catch(ifRefused(400, 404));
      if (definitions) this.#definitions.set(name, definitions);
    }
    return this.#secretKeys(config, this.#definitions.get(name ?? '') ?? []);
  }

  /** The config as it may be shown, and its secrets. */
  async conceal(
    config: TextConfig,
    signal?: AbortSignal,
  ): Promise<{ masked: TextConfig; secrets: string[] }> {
    return concealed(config, await this.secretKeys(config, signal));
  }

  /** Connect's own validation, key by key, with nothing secret in it. Throws `invalid` for a class that is not installed. */
  async validate(
    config: TextConfig,
    signal?: AbortSignal,
  ): Promise<{ fields: ConfigField[]; secretKeys: string[] }> {
    if (!config['connector.class']?.trim())
      throw invalidField(CLASS_PATH, 'is required', await this.#installed(signal));
    const result = await this.#client
      .validate(config, signal)
      .catch((error: unknown) => this.#explain(error, config, signal));
    const definitions = result.configs.flatMap(({ definition }) => definition ?? []);
    const secretKeys = this.#secretKeys(config, definitions);
    const { secrets } = concealed(config, secretKeys);
    const manifest = this.#manifests.find(config['connector.class']);

    const toField = ({ definition, value }: ValidationResult['configs'][number]): ConfigField[] => {
      const name = definition?.name ?? value?.name;
      if (name === undefined) return [];
      const refers = isReferring(config[name]);
      const secret = isSecretKey(name, manifest, definition ? [definition] : []);
      return [
        {
          name,
          type: definition?.type ?? 'STRING',
          displayName: definition?.display_name ?? name,
          documentation: definition?.documentation ?? '',
          group: definition?.group ?? null,
          importance: definition?.importance ?? 'LOW',
          required: definition?.required ?? false,
          defaultValue: definition?.default_value === '[hidden]' ? MASK : (definition?.default_value ?? null),
          secret,
          visible: value?.visible ?? true,
          recommendedValues: value?.recommended_values ?? [],
          errors: [
            ...new Set(
              (value?.errors ?? []).map((error) =>
                refers ? WITHHELD : rootCause(scrub(String(error), secrets)),
              ),
            ),
          ],
        },
      ];
    };
    return { fields: result.configs.flatMap(toField), secretKeys };
  }

  #secretKeys(config: TextConfig, definitions: KeyDefinition[]): string[] {
    const manifest = this.#manifests.find(config['connector.class']);
    const isFlag = (key: string): boolean => /^(true|false)$/i.test(config[key] ?? '');
    return Object.keys(config).filter((key) => !isFlag(key) && isSecretKey(key, manifest, definitions));
  }

  async #installed(signal: AbortSignal | undefined): Promise<string> {
    return `The engine has: ${(await this.#client.plugins(signal)).map((plugin) => plugin.class).join(', ')}.`;
  }

  /** A plugin that throws while it validates makes Connect answer 400 or 500, with no word on which key is at fault. */
  async #explain(error: unknown, config: TextConfig, signal: AbortSignal | undefined): Promise<never> {
    if (!(error instanceof ConnectError) || ![400, 404, 500].includes(error.status)) throw error;
    const name = config['connector.class']!.trim();
    if (!(await this.#client.plugins(signal)).some((plugin) => isNameOf(name, plugin.class))) {
      const errors = [{ path: CLASS_PATH, message: `${name} is not installed on the engine` }];
      throw new HeddleError('invalid', summarize(errors), {
        errors,
        hint: await this.#installed(signal),
        cause: error,
      });
    }
    const reason = rootCause(scrub(error.reason, (await this.conceal(config, signal)).secrets));
    if (/timed out|rebalanc/i.test(reason))
      throw new HeddleError('unavailable', `Connect could not validate the config: ${reason}`);
    throw invalidField('/connectorConfig', reason);
  }
}

function concealed(
  connectorConfig: TextConfig,
  secretKeys: string[],
): { masked: TextConfig; secrets: string[] } {
  const spec = { connectorConfig };
  const masked = maskSecrets(
    spec,
    jobKind.spec,
    secretKeys.map((key) => ['connectorConfig', key]),
  );
  return { masked: masked.connectorConfig, secrets: secretsOf({ spec, masked }) };
}
