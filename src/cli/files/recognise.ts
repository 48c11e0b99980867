import { resourceKinds } from '../../contract/kinds.ts';
import { fromConnect, fromStrimzi, type ConnectorDefaults } from './foreign.ts';
import { FileError, placeOf, scalar, textAt, type MapNode, type Node } from './tree.ts';

/** The resources in a parsed document, each in Heddle's own shape. */
export function resourcesIn(root: Node, defaults: ConnectorDefaults): MapNode[] {
  if (root.type === 'list') return root.items.flatMap((item) => resourcesIn(item, defaults));
  if (root.type === 'scalar') {
    throw new FileError(
      root.place,
      'holds text, not a resource; for key=value lines, pass --format properties',
    );
  }
  const { entries } = root;
  if (entries.has('connector.class') || (!entries.has('kind') && isConnectRequest(root))) {
    return [fromConnect(root, defaults)];
  }
  // What `heddle get` and `kubectl get` print for several.
  const items = entries.get('items');
  if (items?.type === 'list' && !entries.has('name')) return resourcesIn(items, defaults);

  const kind = textAt(root, 'kind');
  if (kind?.toLowerCase() === 'kafkaconnector') return [fromStrimzi(root, defaults)];
  const own = resourceKinds.find((known) => known.kind.toLowerCase() === kind?.toLowerCase());
  if (own)
    return [{ ...root, entries: new Map(entries).set('kind', scalar(placeOf(root, ['kind']), own.kind)) }];
  const kinds = [...resourceKinds.map((known) => known.kind), 'KafkaConnector'].join(', ');
  if (kind === undefined)
    throw new FileError(root.place, `has neither connector.class nor a kind (${kinds})`);
  throw new FileError(placeOf(root, ['kind']), `${kind} is not one of ${kinds}`);
}

function isConnectRequest({ entries }: MapNode): boolean {
  const config = entries.get('config');
  return config?.type === 'map' && config.entries.has('connector.class');
}
