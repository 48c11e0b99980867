/** Where a value was written. `path` has the keys as the file has them, whatever they are converted to. */
export interface Place {
  file: string;
  line: number;
  path: readonly (string | number)[];
}

/** `text` is the value as typed, and `value` what the file's format makes of that. */
export interface ScalarNode {
  type: 'scalar';
  place: Place;
  text: string;
  value: string | number | boolean | null;
}
export interface MapNode {
  type: 'map';
  place: Place;
  entries: Map<string, Node>;
}
interface ListNode {
  type: 'list';
  place: Place;
  items: Node[];
}

/** What every format is parsed to. A node keeps its place when it is moved into another shape. */
export type Node = ScalarNode | MapNode | ListNode;

const MAX_DEPTH = 64;

/** A mistake in a file. Its message is the line to show. */
export class FileError extends Error {
  constructor(place: Place, message: string) {
    super(`${describePlace(place)}: ${message}`);
    this.name = 'FileError';
  }
}

/** `jobs.yaml:7: connectorConfig["tasks.max"]` */
export function describePlace({ file, line, path }: Place): string {
  return path.length > 0 ? `${file}:${line}: ${describeKeys(path)}` : `${file}:${line}`;
}

export function describeKeys(keys: Place['path']): string {
  const steps = keys.map((key, index) => {
    if (typeof key === 'string' && index === 0) return key;
    return typeof key === 'string' && /^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  });
  return steps.join('');
}

/** The place of a child, which is refused if it is nested too deeply. */
export function placeBelow(parent: Place, key: string | number, line: number): Place {
  if (parent.path.length >= MAX_DEPTH) {
    throw new FileError({ ...parent, line, path: [] }, `is nested more than ${MAX_DEPTH} levels deep`);
  }
  return { file: parent.file, line, path: [...parent.path, key] };
}

export function scalar(place: Place, value: string | boolean): ScalarNode {
  return { type: 'scalar', place, text: String(value), value };
}

/** A map of the fields that are given. */
export function mapOf(place: Place, fields: Record<string, Node | undefined>): MapNode {
  const entries = Object.entries(fields).filter((entry): entry is [string, Node] => entry[1] !== undefined);
  return { type: 'map', place, entries: new Map(entries) };
}

/** A key that is given twice is refused unless both say the same: parsers disagree on which one wins. */
export function addEntry(map: MapNode, key: string, node: Node): void {
  refuseInvisible(key, node.place);
  const earlier = map.entries.get(key);
  if (earlier && !(earlier.type === 'scalar' && node.type === 'scalar' && earlier.text === node.text)) {
    throw new FileError(node.place, `is also set on line ${earlier.place.line}; keep one of the two`);
  }
  map.entries.set(key, node);
}

/** Text copied from a web page has spaces that no parser takes for spaces, so they end up in a key. */
export function refuseInvisible(text: string, place: Place): void {
  const code = /[\u00a0\u2000-\u200b\u202f\u2060\u3000\ufeff]/.exec(text)?.[0].charCodeAt(0);
  if (code === undefined) return;
  const name = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
  throw new FileError(place, `holds an invisible character (${name}); type it again`);
}

export function asMap(node: Node): MapNode {
  if (node.type !== 'map') throw new FileError(node.place, 'must hold keys and values');
  return node;
}

/** The text of a field, if it has one. */
export function textAt(map: MapNode, key: string): string | undefined {
  const node = map.entries.get(key);
  return node?.type === 'scalar' && node.value !== null ? node.text : undefined;
}

/** The place of the value at `keys`. One that is missing is placed where it would have to be added. */
export function placeOf(node: Node, [key, ...rest]: readonly string[]): Place {
  if (key === undefined) return node.place;
  const child =
    node.type === 'map' ? node.entries.get(key) : node.type === 'list' ? node.items[Number(key)] : undefined;
  return child ? placeOf(child, rest) : { ...node.place, path: [...node.place.path, key, ...rest] };
}
