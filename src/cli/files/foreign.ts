import { jobKind } from '../../contract/jobs/job.ts';
import { API_VERSION } from '../../contract/resource.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { addEntry, asMap, FileError, mapOf, scalar, textAt, type MapNode, type Node } from './tree.ts';

/** What the files of other tools cannot say for themselves. */
export interface ConnectorDefaults {
  engine?: string;
  name?: string;
}

/** Connect's two shapes: `{ name, config }`, as it is posted and read back, and the bare config. */
export function fromConnect(root: MapNode, defaults: ConnectorDefaults): MapNode {
  const config = root.entries.get('config');
  if (config?.type !== 'map') return job(root, root, {}, defaults);
  refuseOtherKeys(root, ['name', 'config', 'initial_state', 'tasks', 'type']);
  const fields = {
    name: root.entries.get('name'),
    desiredState: upperCase(root.entries.get('initial_state')),
  };
  return job(root, config, fields, defaults);
}

/** Strimzi's KafkaConnector. Kubernetes' own bookkeeping and the operator's offset settings are left out. */
export function fromStrimzi(root: MapNode, defaults: ConnectorDefaults): MapNode {
  refuseOtherKeys(root, ['apiVersion', 'kind', 'metadata', 'spec', 'status']);
  const metadata = section(root, 'metadata');
  const spec = section(root, 'spec');
  const configKeys = { class: 'connector.class', tasksMax: 'tasks.max', version: 'connector.plugin.version' };
  const ownKeys = ['config', 'state', 'pause', 'autoRestart', 'listOffsets', 'alterOffsets'];
  refuseOtherKeys(spec, [...Object.keys(configKeys), ...ownKeys]);

  const config = section(spec, 'config');
  for (const [field, key] of Object.entries(configKeys)) {
    const node = spec.entries.get(field);
    if (node) addEntry(config, key, node);
  }
  const paused = switchAt(spec, 'pause') ? scalar(spec.place, 'PAUSED') : undefined;
  const fields = {
    name: metadata.entries.get('name'),
    labels: metadata.entries.get('labels'),
    desiredState: upperCase(spec.entries.get('state')) ?? paused,
    jobConfig: spec.entries.has('autoRestart') ? restartPolicy(section(spec, 'autoRestart')) : undefined,
  };
  return job(root, config, fields, defaults);
}

function restartPolicy(policy: MapNode): MapNode {
  refuseOtherKeys(policy, ['enabled', 'maxRestarts']);
  const enabled = switchAt(policy, 'enabled') ?? true;
  const maxAttempts = policy.entries.get('maxRestarts');
  const autoRestart =
    enabled && maxAttempts ? mapOf(policy.place, { maxAttempts }) : scalar(policy.place, enabled);
  return mapOf(policy.place, { autoRestart });
}

function job(
  { place }: MapNode,
  config: MapNode,
  fields: Record<string, Node | undefined>,
  { engine, name: givenName }: ConnectorDefaults,
): MapNode {
  const inner = config.entries.get('name');
  const name = fields.name ?? inner ?? (givenName === undefined ? undefined : scalar(place, givenName));
  if (name?.type !== 'scalar' || name.value === null)
    throw new FileError(place, 'names no connector; add a name, or pass --name');
  if (inner && textAt(config, 'name') !== name.text) {
    throw new FileError(inner.place, `differs from the name on line ${name.place.line}`);
  }
  if (givenName !== undefined && givenName !== name.text)
    throw new FileError(name.place, 'differs from --name');
  config.entries.delete('name');

  // Named as its import would be, so that the file takes over a connector that already runs there.
  const elsewhere = engine !== undefined && engine !== DEFAULT_NAME;
  return mapOf(place, {
    apiVersion: scalar(place, API_VERSION),
    kind: scalar(place, jobKind.kind),
    ...fields,
    name: elsewhere ? scalar(name.place, `${engine}.${name.text}`) : name,
    ...(elsewhere && { connector: name, engine: scalar(place, engine) }),
    connectorConfig: config,
  });
}

function section(parent: MapNode, key: string): MapNode {
  const node = parent.entries.get(key);
  if (node && !(node.type === 'scalar' && node.value === null)) return asMap(node);
  return mapOf({ ...parent.place, path: [...parent.place.path, key] }, {});
}

function switchAt(map: MapNode, key: string): boolean | undefined {
  const node = map.entries.get(key);
  if (!node) return undefined;
  if (node.type === 'scalar' && typeof node.value === 'boolean') return node.value;
  throw new FileError(node.place, 'must be true or false');
}

function upperCase(node: Node | undefined): Node | undefined {
  return node?.type === 'scalar' ? scalar(node.place, node.text.toUpperCase()) : node;
}

function refuseOtherKeys(map: MapNode, known: string[]): void {
  for (const [key, node] of map.entries) {
    if (!known.includes(key)) throw new FileError(node.place, `is not one of ${known.join(', ')}`);
  }
}
