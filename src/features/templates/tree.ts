import { MASK } from '../../contract/fields.ts';
import { maskEmbedded, type Flow, type Path, type Piece } from '../resources/index.ts';

/** A text, number, switch or null of the result, with the pieces that it is made of. */
export class Leaf {
  readonly value: unknown;
  readonly pieces: Piece[];

  constructor(value: unknown, pieces: Piece[]) {
    this.value = value;
    this.pieces = pieces;
  }
}

/** Objects are maps, so that a key such as `__proto__` is only data. */
export type Tree = Leaf | Tree[] | Map<string, Tree>;

export function holdsSecret(tree: Tree): boolean {
  return tree instanceof Leaf
    ? tree.pieces.some(({ secret }) => secret)
    : [...tree.values()].some(holdsSecret);
}

/** The JSON that the tree stands for. A field for which `leaf` gives undefined is left out. */
function toJson(tree: Tree, leaf: (leaf: Leaf, path: Path) => unknown, path: Path = []): unknown {
  if (tree instanceof Leaf) return leaf(tree, path);
  if (Array.isArray(tree)) return tree.map((item, index) => toJson(item, leaf, [...path, index]) ?? null);
  const fields = [...tree].map(([key, value]) => [key, toJson(value, leaf, [...path, key])]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

export function shownJson(tree: Tree): unknown {
  return toJson(tree, ({ value, pieces }) =>
    typeof value === 'string'
      ? maskEmbedded(pieces.map(({ text, secret }) => (secret ? MASK : maskEmbedded(text))).join(''))
      : value,
  );
}

/** In clear, for a resource. Nulls are left out, which is how a parameter makes a field optional. */
export function clearJson(tree: Tree): { value: unknown; flows: Flow[] } {
  const flows: Flow[] = [];
  const value = toJson(tree, (leaf, path) => {
    if (leaf.value === null) return undefined;
    flows.push({ path, pieces: leaf.pieces });
    return leaf.value;
  });
  return { value, flows };
}
