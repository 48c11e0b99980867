import { pointer } from '../../contract/problem.ts';
import type { Rendering } from '../../contract/templates.ts';
import { invalidField } from '../../platform/errors.ts';
import {
  isRecord,
  isReference,
  textsOf,
  valueAt,
  type Lookup,
  type Made,
  type Path,
} from '../resources/index.ts';
import { Expansion, type Source } from './expand.ts';
import { loadTemplate, Shelf, withIncluded, type Loaded } from './library.ts';
import type { LookUp } from './look-ups.ts';
import type { Secrecy } from './secrecy.ts';
import { clearJson, shownJson, type Tree } from './tree.ts';

/** The parameters of an instance. */
export interface Instance {
  values: Record<string, unknown> | undefined;
  /** Where they are in the request. */
  at: Path;
  /** They bring in no placeholders. */
  literal?: boolean;
  /** Pointers into the request, to secrets beside those that the template knows of. */
  secret?: Set<string>;
}

/** Only text can be masked. */
function requireText(value: unknown, path: Path, secrecy: Secrecy, at: Path): void {
  if (typeof value === 'number' && secrecy.isDeclared(path))
    throw invalidField(pointer([...at, ...path]), 'is a secret, so it must be text', 'Put it in quotes.');
  if (typeof value !== 'object' || value === null) return;
  for (const [key, child] of Object.entries(value)) requireText(child, [...path, key], secrecy, at);
}

interface Expanded extends Pick<Made, 'uses' | 'secretPaths'>, Pick<Rendering, 'resolved'> {
  tree: Tree;
}

export class Renderer {
  readonly lookUps: LookUp[];

  constructor(lookUps: LookUp[]) {
    this.lookUps = lookUps;
  }

  /** With secrets masked. Throws `invalid`. */
  async show(template: Loaded, instance: Instance, lookup: Lookup): Promise<Rendering> {
    const { tree, resolved } = await this.#expand(template, instance, lookup);
    return { result: shownJson(tree), resolved };
  }

  /** The fields of a resource, in clear. `from` is the template in words. Throws `invalid`. */
  async make(from: string, template: Loaded, instance: Instance, lookup: Lookup): Promise<Made> {
    const { tree, uses, secretPaths } = await this.#expand(template, instance, lookup);
    const { value: fields, flows } = clearJson(tree);
    if (!isRecord(fields))
      throw invalidField(
        pointer(instance.at.slice(0, 1)),
        `${from} gives no object, so no resource can be made of it`,
      );
    return { from, fields, flows, uses, secretPaths };
  }

  async #expand(template: Loaded, instance: Instance, lookup: Lookup): Promise<Expanded> {
    const { values = {}, at, literal } = instance;
    const templates = await withIncluded(template, (name) => loadTemplate(name, lookup), pointer(at));
    const shelf = new Shelf(templates, this.lookUps, lookup);
    requireText(values, [], shelf.secrecy, at);
    const isSecret = (path: Path): boolean => {
      const text = valueAt(values, path) as string;
      return (
        text !== '' &&
        !isReference(text) &&
        (shelf.secrecy.ofParameter(path) || !!instance.secret?.has(pointer([...at, ...path])))
      );
    };
    const source: Source = { root: values, at, syntax: literal ? 'none' : 'placeholders', isSecret };
    const expansion = new Expansion(shelf, source, pointer(at));
    const tree = await expansion.run(shelf.root);
    const secretPaths = textsOf(values).flatMap(([, path]) => (isSecret(path) ? [[...at, ...path]] : []));
    return { tree, resolved: expansion.resolved, uses: shelf.uses, secretPaths };
  }
}
