import { describe, expect, test } from 'vitest';
import { stack } from '../support/stack.ts';
import { connectorFolders, exampleOf, manifestOf } from './connector-folders.ts';

/** Confluent's plugins are not on Maven Central, so the stack does not have them. */
const installed = connectorFolders.filter((folder) => !folder.startsWith('confluent-'));

/** Keys that a plugin hands on to a Kafka client without declaring them. */
const HANDED_ON = /^((source|target)\.cluster\.bootstrap\.servers|schema\.history\.internal\.kafka\..*)$/;

async function keysOf(plugin: unknown): Promise<string[]> {
  const response = await fetch(`${stack().connectUrl}/connector-plugins/${String(plugin)}/config`);
  expect(response.status, `${String(plugin)} is installed`).toBe(200);
  return ((await response.json()) as { name: string }[]).map(({ name }) => name);
}

describe.each(installed)('%s', (folder) => {
  test('its manifest and its example name only keys that the plugin and its converter declare', async () => {
    const { classes, topicKeys = [], datasets, singleRecordConfig = {} } = manifestOf(folder);
    const config = (await exampleOf(folder)).connectorConfig;
    expect(classes).toContain(config['connector.class']);

    const ofConverter = (await keysOf(config['value.converter'])).map((key) => `value.converter.${key}`);
    const declared = [...(await keysOf(config['connector.class'])), ...ofConverter];
    const named = [
      ...Object.keys({ ...config, ...singleRecordConfig }),
      ...topicKeys,
      ...datasets.flatMap(({ namespace, name, each }) => [
        ...(each ? [each] : []),
        ...(`${namespace}${name}`.match(/(?<=(?<!\$)\{)(?!item\b)[\w.]+/g) ?? []),
      ]),
    ];
    expect(named.filter((key) => !declared.includes(key) && !HANDED_ON.test(key))).toEqual([]);
  });
});
