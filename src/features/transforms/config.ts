import { createHash } from 'node:crypto';
import type { JobSpec } from '../../contract/jobs/job.ts';
import { JarConfig, SqlConfig, transformTypes } from '../../contract/transforms.ts';
import { invalid, invalidField } from '../../platform/errors.ts';
import type { Validator } from '../../platform/validation.ts';
import { connectorOf, deadLetterTopicFor, kafkaName } from '../jobs/index.ts';
import type { Path } from '../resources/index.ts';

/** The one key of the config of a job that was found on Flink. */
export const FOREIGN_ID = 'flink.job.id';

const SECRET_FLAG =
  /^--?[\w.-]*(password|passwd|secret|token|credentials?|jaas[\w.]*|(api|access|private)[._-]?key)$/i;

type Written = Pick<JobSpec, 'connectorConfig' | 'udfUpload'>;

export function typeOf({ connectorConfig, udfUpload }: Written): string {
  if (FOREIGN_ID in connectorConfig) return transformTypes.other;
  if (!udfUpload) return transformTypes.sql;
  return 'sql' in connectorConfig ? transformTypes.udf : transformTypes.jar;
}

export function isSql(spec: Written): boolean {
  return typeOf(spec) === transformTypes.sql || typeOf(spec) === transformTypes.udf;
}

export function groupOf(spec: JobSpec): string {
  return `heddle-${kafkaName(connectorOf(spec))}`;
}

export function deadLetterTopicOf(spec: JobSpec): string | null {
  return isSql(spec) && spec.jobConfig?.deadLetters ? deadLetterTopicFor(connectorOf(spec)) : null;
}

/** Equal for two specs that run the same, so that a new description does not restart a job. */
export function definitionOf(spec: JobSpec): string {
  const parts = [spec.connectorConfig, spec.udfUpload, deadLetterTopicOf(spec)];
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}

/** Throws `invalid` unless the config has the shape of its type. */
export function normalize(validator: Validator, input: JobSpec): Written {
  const { connectorConfig, udfUpload, jobConfig = {} } = input;
  const needsJar = input.connectorType === transformTypes.jar || input.connectorType === transformTypes.udf;
  if (!udfUpload && (needsJar || 'functions' in connectorConfig || 'entryClass' in connectorConfig))
    throw invalidField('/udfUpload', 'is required', 'Upload the jar with `heddle upload`, and give its id.');

  const errors = validator.errors(isSql(input) ? SqlConfig : JarConfig, connectorConfig);
  if (errors.length > 0)
    throw invalid(errors.map(({ path, message }) => ({ path: `/connectorConfig${path}`, message })));
  if (jobConfig.setAsideRejectedRows)
    throw invalidField('/jobConfig/setAsideRejectedRows', 'is only for sink connectors');
  if (isSql(input)) return { connectorConfig, udfUpload };

  if (jobConfig.deadLetters || jobConfig.maxBadRows)
    throw invalidField(
      '/jobConfig',
      'cannot have deadLetters or maxBadRows: a program deals with its own bad rows',
    );
  const config = connectorConfig as JarConfig;
  return { connectorConfig: { ...config, arguments: config.arguments?.map(String) }, udfUpload };
}

/** The arguments that follow a flag such as `--db-password`. */
export function secretArguments({ connectorConfig }: Written): Path[] {
  const { arguments: args = [] } = connectorConfig as JarConfig;
  return args.flatMap((_, index) =>
    SECRET_FLAG.test(String(args[index - 1])) ? [['arguments', index]] : [],
  );
}
