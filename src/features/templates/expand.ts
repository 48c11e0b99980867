import { pointer } from '../../contract/problem.ts';
import { rounds, templateLimits, type Resolved } from '../../contract/templates.ts';
import { invalidField } from '../../platform/errors.ts';
import { isRecord, valueAt, type Path, type Piece } from '../resources/index.ts';
import { INCLUDE, INCLUDE_PARAMETERS, isInclusion, tokensOf, wholePlaceholder } from './syntax.ts';
import { holdsSecret, Leaf, type Tree } from './tree.ts';

/** Values, and how to read them: a template, the parameters of an instance, or something that was looked up. */
export interface Source {
  /** For `resolved`. */
  name?: string;
  root: unknown;
  /** Where `root` is in the document that is being written, for the parameters of an instance. */
  at?: Path;
  /** How much of the syntax its values may use. */
  syntax: 'all' | 'placeholders' | 'none';
  isSecret(path: Path): boolean;
}

/** What an expansion may read. A template's `root` has its `body` and `defaultValue`. */
export interface Library {
  template(name: string): Source | undefined;
  /** The value of a global placeholder as `root`, or in words why there is none. */
  global(name: string): Promise<Source | string | undefined>;
}

/** One round's values. The placeholders that they bring in are resolved in `scope`. */
interface Layer {
  round: Resolved['source'];
  source: Source;
  path: Path;
  scope: () => Layer[];
}

/** A value as it is written. */
interface Written {
  source: Source;
  path: Path;
  scope: Layer[];
}

/** Where the expansion is: in the result, and within which placeholders and templates. */
interface Place {
  path: Path;
  within: { label: string; source: Source; at: string }[];
}

/** What a value costs beyond its characters, so that the limit bounds time and memory too. */
const VALUE_COST = 16;

const child = (written: Written, key: string | number): Written => ({
  ...written,
  path: [...written.path, key],
});

/** One rendering of a template. Everything is substituted on the parsed tree, so no value is ever parsed again. */
export class Expansion {
  readonly resolved: Resolved[] = [];
  readonly #library: Library;
  readonly #instance: Source;
  readonly #errorPath: string;
  #spent = 0;

  /** Errors are filed under `errorPath`, and name their place in the result. */
  constructor(library: Library, instance: Source, errorPath: string) {
    this.#library = library;
    this.#instance = instance;
    this.#errorPath = errorPath;
  }

  run(template: Source): Promise<Tree> {
    return this.#template(template, undefined, { path: [], within: [] });
  }

  /** `use` is the inclusion, whose parameters mean what they mean where they are written. */
  #template(template: Source, use: Written | undefined, place: Place): Promise<Tree> {
    const outer = use?.scope ?? [];
    const defaults: Layer = {
      round: 'default',
      source: template,
      path: ['defaultValue'],
      scope: () => scope,
    };
    const instance: Layer = { round: 'instance', source: this.#instance, path: [], scope: () => shared };
    const shared = [instance, defaults, ...outer.filter(({ round }) => round === 'default')];
    const own = use && {
      round: 'use' as const,
      ...child(use, INCLUDE_PARAMETERS),
      scope: () => [...outer, defaults],
    };
    const scope: Layer[] = own ? [own, ...shared] : shared;
    const body = { source: template, path: ['body'], scope };
    return this.#value(body, this.#enter(place, `the template "${template.name}"`, body));
  }

  async #value(written: Written, place: Place): Promise<Tree> {
    const { source, path } = written;
    const value = valueAt(source.root, path);
    const { nesting } = templateLimits;
    this.#spend(typeof value === 'string' ? value.length : 0, place);
    if (place.path.length > nesting)
      this.#refuse(place, `the result is nested deeper than ${nesting} levels`);
    if (typeof value === 'string') return this.#text(value, written, place);
    if (isRecord(value)) return this.#object(value, written, place);
    if (!Array.isArray(value)) return new Leaf(value, [this.#piece(String(value), written, false)]);
    const items: Tree[] = [];
    for (const index of value.keys())
      items.push(await this.#value(child(written, index), { ...place, path: [...place.path, index] }));
    return items;
  }

  async #object(value: Record<string, unknown>, written: Written, place: Place): Promise<Tree> {
    const includes = written.source.syntax === 'all' && isInclusion(value);
    const keys = Object.keys(value).filter(
      (key) => !includes || (key !== INCLUDE && key !== INCLUDE_PARAMETERS),
    );
    const included = includes ? await this.#include(value[INCLUDE], written, place) : new Map<string, Tree>();
    if (keys.length === 0) return included;
    if (!(included instanceof Map))
      this.#refuse(place, `${INCLUDE} has fields beside it, but gives no object`);
    const fields = new Map<string, Tree>();
    for (const key of keys) {
      this.#spend(key.length, place);
      const name = await this.#key(key, written, place);
      if (fields.has(name)) this.#refuse(place, `the key "${name}" comes out twice`);
      fields.set(name, await this.#value(child(written, key), { ...place, path: [...place.path, name] }));
    }
    return new Map([...included, ...fields]);
  }

  #include(name: unknown, use: Written, place: Place): Promise<Tree> {
    const template = typeof name === 'string' ? this.#library.template(name) : undefined;
    if (!template) this.#refuse(place, `there is no template ${JSON.stringify(name)}`);
    return this.#template(template, use, place);
  }

  async #key(key: string, written: Written, place: Place): Promise<string> {
    if (written.source.syntax === 'none' || !key.includes('##')) return key;
    const name = await this.#joined(key, written, place, false);
    if (holdsSecret(name)) this.#refuse(place, `the key "${key}" would hold a secret`);
    return name.value as string;
  }

  async #text(text: string, written: Written, place: Place): Promise<Tree> {
    const { source, path } = written;
    const secret = source.isSecret(path);
    // A password is what it is, whatever hashes it holds.
    if (source.syntax === 'none' || (secret && source.syntax === 'placeholders') || !text.includes('##'))
      return new Leaf(text, [this.#piece(text, written, secret)]);
    const name = wholePlaceholder(text);
    return name === undefined
      ? this.#joined(text, written, place, secret)
      : this.#resolve(name, written.scope, place);
  }

  async #joined(text: string, written: Written, place: Place, secret: boolean): Promise<Leaf> {
    const parts: Piece[][] = [];
    for (const token of tokensOf(text)) {
      if ('text' in token) {
        parts.push([this.#piece(token.text, written, secret)]);
        continue;
      }
      const value = await this.#resolve(
        token.name,
        written.scope,
        place,
        secret ? 'a placeholder in a secret' : undefined,
      );
      if (!(value instanceof Leaf) || value.value === null)
        this.#refuse(place, `##${token.name}## is null, a list or an object, which cannot be part of a text`);
      parts.push(value.pieces);
    }
    const pieces = parts.flat();
    return new Leaf(pieces.map((piece) => piece.text).join(''), pieces);
  }

  async #resolve(name: string, scope: Layer[], place: Place, label = `##${name}##`): Promise<Tree> {
    const found = await this.#find(name, scope, place);
    if (typeof found === 'string') this.#refuse(place, `${label} ${found}`);
    const { round: source, written } = found;
    const path = pointer(place.path);
    this.#spend(path.length + name.length, place);
    const from = written.source.name;
    const entry = {
      path,
      placeholder: name,
      round: rounds.indexOf(source) + 1,
      source,
      ...(from && { from }),
      secret: false,
    };
    this.resolved.push(entry);
    const value = await this.#value(written, this.#enter(place, label, written));
    entry.secret = holdsSecret(value);
    return value;
  }

  /**
   * The first round that has the name, or in words why none does. A value that is being resolved is passed over, so
   * that `path: "##path##/in"` builds on a later round's.
   */
  async #find(
    name: string,
    scope: Layer[],
    place: Place,
  ): Promise<{ round: Resolved['source']; written: Written } | string> {
    let cycle: string | undefined;
    for (const { round, source, path: base, scope: scopeOf } of scope) {
      this.#spend(name.length, place);
      const { path, rest } = reach(source, base, name);
      if (valueAt(source.root, path) === undefined) continue;
      const written = { source, path, scope: scopeOf() };
      const start = place.within.findIndex((outer) => outer.source === source && outer.at === pointer(path));
      if (start >= 0) {
        cycle ??= `is part of a cycle: ${[...place.within.slice(start).map(({ label }) => label), `##${name}##`].join(' → ')}`;
        continue;
      }
      if (rest === undefined) return { round, written };
      const found = await this.#find(rest, written.scope, this.#enter(place, `##${name}##`, written));
      if (typeof found !== 'string') return found;
    }
    const global = await this.#library.global(name);
    if (typeof global === 'object')
      return { round: 'global', written: { source: global, path: [], scope: [] } };
    return global ?? cycle ?? 'has no value';
  }

  #enter(place: Place, label: string, { source, path }: Written): Place {
    const { depth } = templateLimits;
    const within = [...place.within, { label, source, at: pointer(path) }];
    if (within.length > depth) {
      const chain = within.map((outer) => outer.label).join(' → ');
      this.#refuse(place, `placeholders and inclusions go deeper than ${depth} levels: ${chain}`);
    }
    return { ...place, within };
  }

  #piece(text: string, { source, path }: Written, secret: boolean): Piece {
    return { text, secret, ...(source.at && { from: [...source.at, ...path] }) };
  }

  #spend(characters: number, place: Place): void {
    const { size } = templateLimits;
    this.#spent += characters + VALUE_COST;
    if (this.#spent > size)
      this.#refuse(
        place,
        `the expansion is larger than the limit of ${size.toLocaleString('en')} characters`,
      );
  }

  #refuse({ path }: Place, problem: string): never {
    throw invalidField(this.#errorPath, `${problem}, at ${pointer(path) || '/'}`);
  }
}

/** The path of `a/b` among a round's values. If `a` is itself a placeholder `c`, the path of `a`, and `c/b` as the rest. */
function reach({ root, syntax }: Source, base: Path, name: string): { path: Path; rest?: string } {
  if (valueAt(root, [...base, name]) !== undefined) return { path: [...base, name] };
  const keys = name.split('/');
  const path = [...base];
  let value = valueAt(root, base);
  for (const [index, key] of keys.entries()) {
    const other = syntax === 'none' ? undefined : wholePlaceholder(value);
    if (other !== undefined) return { path, rest: [other, ...keys.slice(index)].join('/') };
    path.push(Array.isArray(value) ? Number(key) : key);
    value = valueAt(value, path.slice(-1));
    if (value === undefined) break;
  }
  return { path };
}
