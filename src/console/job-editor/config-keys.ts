import { MASK } from '../../contract/fields.ts';
import type { ConnectorConfig } from '../../contract/jobs/job.ts';
import type { ConfigField } from '../../contract/plugins.ts';
import { pointerKeys, type FieldError } from '../../contract/problem.ts';
import type { Change } from '../../contract/resource.ts';
import { isFields } from '../shared/json-schema.ts';

/** Connect's `name` is the job's, so the form does not ask for it twice. */
export const NAME_KEY = 'name';

/** Takes a flat config, or Connect's `{ name, config }`, as pasted from a script. */
export function readConfig(json: unknown): ConnectorConfig {
  const config = isFields(json) && isFields(json.config) ? json.config : json;
  if (!isFields(config)) throw new Error('The config must be a JSON object.');
  const nested = Object.keys(config).find((key) => typeof config[key] === 'object' && config[key] !== null);
  if (nested) throw new Error(`The value of “${nested}” must be text, a number, true, false or null.`);
  return config as ConnectorConfig;
}

/** Each key's messages, from the plugin's definitions and from a refused request. */
export function errorsByKey(fields: ConfigField[], refusals: FieldError[]): Map<string, string> {
  const found = [
    ...fields.flatMap(({ name, errors }) =>
      name === NAME_KEY ? [] : errors.map((message) => ({ key: name, message })),
    ),
    ...refusals.flatMap(({ path, message }) => {
      const [section, key] = pointerKeys(path);
      return section === 'connectorConfig' && key !== undefined ? [{ key, message }] : [];
    }),
  ];
  const messages = new Map<string, Set<string>>();
  for (const { key, message } of found)
    messages.set(key, (messages.get(key) ?? new Set<string>()).add(message));
  return new Map([...messages].map(([key, all]) => [key, [...all].join(' ')]));
}

/** Keeps a newly typed secret off the screen. */
export function maskSecrets(changes: Change[], fields: ConfigField[]): Change[] {
  const secrets = new Set(fields.filter(({ secret }) => secret).map(({ name }) => name));
  return changes.map((change) => {
    const [section, key = ''] = pointerKeys(change.path);
    const secret = section === 'connectorConfig' && (secrets.has(key) || change.from === MASK);
    return secret && change.op !== 'remove' ? { ...change, to: MASK } : change;
  });
}
