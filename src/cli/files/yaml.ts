import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  visit,
  type Alias,
  type Document,
  type YAMLMap,
} from 'yaml';
import {
  addEntry,
  asMap,
  FileError,
  mapOf,
  placeBelow,
  refuseInvisible,
  type MapNode,
  type Node,
  type Place,
} from './tree.ts';

/** Aliases of aliases let a small file stand for a huge one. It may have this many more values than characters. */
const ALIAS_ALLOWANCE = 100_000;

/** One node for each document that is not empty. */
export function parseYaml(file: string, text: string): Node[] {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  // Pretty errors quote the file, which may hold secrets. `addEntry` checks keys, and in linear time.
  const documents = parseAllDocuments(text, { lineCounter, prettyErrors: false, uniqueKeys: false });
  const budget = { values: text.length + ALIAS_ALLOWANCE };
  return documents.flatMap((document) => {
    // An unknown tag is only a warning, yet it swallows the start of a value such as `!secret`.
    const [fault] = [...document.errors, ...document.warnings];
    if (fault) {
      const line = lineAt(fault.pos[0]);
      const place = { file, line, path: [] };
      refuseInvisible(text.slice(lineCounter.lineStarts[line - 1], lineCounter.lineStarts[line]), place);
      const reason = fault.code === 'TAG_RESOLVE_FAILED' ? 'quote a value that starts with !' : fault.message;
      throw new FileError(place, `is not valid YAML: ${reason}`);
    }
    const place = { file, line: lineAt(document.contents?.range[0] ?? 0), path: [] };
    refuseLostPlaceholders(document, (offset) => ({ ...place, line: lineAt(offset) }));
    const root = new Converter(document, lineAt, budget).convert(document.contents, place);
    return root.type === 'scalar' && root.value === null ? [] : [root];
  });
}

/** YAML takes a placeholder after a space for a comment, and would drop it without a word. */
function refuseLostPlaceholders(document: Document, placeAt: (offset: number) => Place): void {
  if (!/^(template|tasktype)$/i.test(String(document.get('kind'))) && !document.has('template')) return;
  const check = (comment: string | null | undefined, offset = 0): void => {
    const [lost] = /^#[\p{L}\p{N}_$][^#\n]*##/mu.exec(comment ?? '') ?? [];
    if (lost) throw new FileError(placeAt(offset), `has #${lost} as a comment; put the value in quotes`);
  };
  visit(document, {
    Node: (_, { comment, commentBefore, range }) =>
      [comment, commentBefore].forEach((one) => check(one, range?.[0])),
  });
  check(document.comment, document.range?.[1]);
}

class Converter {
  readonly #targets = new Map<Alias, unknown>();
  readonly #lineAt: (offset: number) => number;
  readonly #budget: { values: number };

  constructor(document: Document, lineAt: (offset: number) => number, budget: { values: number }) {
    this.#lineAt = lineAt;
    this.#budget = budget;
    const anchors = new Map<string, unknown>();
    visit(document, {
      Node: (_, node) => {
        if (isAlias(node)) this.#targets.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node);
      },
    });
  }

  convert(written: unknown, place: Place): Node {
    if (--this.#budget.values < 0) {
      throw new FileError({ ...place, path: [] }, 'has aliases that expand too far');
    }
    const source = isAlias(written) ? this.#targets.get(written) : written;
    if (source === undefined) throw new FileError(place, 'names no anchor; quote a value that starts with *');
    if (isMap(source)) return this.#map(source, place);
    if (isSeq(source)) {
      const items = source.items.map((item, index) => this.convert(item, this.#below(place, index, item)));
      return { type: 'list', place, items };
    }
    if (!isScalar(source)) return { type: 'scalar', place, text: '', value: null };
    if (source.anchor && source.source === '') {
      throw new FileError(place, 'is an anchor without a value; quote a value that starts with &');
    }
    const { value, source: text = '' } = source;
    const isLiteral = value === null || typeof value === 'number' || typeof value === 'boolean';
    return { type: 'scalar', place, text, value: isLiteral ? value : text };
  }

  #map(source: YAMLMap, place: Place): MapNode {
    const map = mapOf(place, {});
    const merged: Node[] = [];
    for (const { key, value } of source.items) {
      if (!isScalar(key))
        throw new FileError(place, 'has a key that is not text; quote a value that starts with {');
      const name = key.source ?? '';
      const node = this.convert(value, this.#below(place, name, key));
      if (name === '<<' && key.type === 'PLAIN') merged.push(...(node.type === 'list' ? node.items : [node]));
      else addEntry(map, name, node);
    }
    for (const [key, node] of merged.flatMap((other) => [...asMap(other).entries])) {
      if (!map.entries.has(key)) map.entries.set(key, node);
    }
    return map;
  }

  #below(parent: Place, key: string | number, at: unknown): Place {
    return placeBelow(parent, key, isNode(at) && at.range ? this.#lineAt(at.range[0]) : parent.line);
  }
}
