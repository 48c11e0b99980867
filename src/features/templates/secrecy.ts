import { engineKind } from '../../contract/engines.ts';
import { MASK } from '../../contract/fields.ts';
import { resourceKinds } from '../../contract/kinds.ts';
import { pointer } from '../../contract/problem.ts';
import { systemKind } from '../../contract/systems.ts';
import type { TemplateBody } from '../../contract/templates.ts';
import { isReference, maskSecrets, soundsSecret, spans, textsOf, type Path } from '../resources/index.ts';
import { INCLUDE_PARAMETERS, namesIn, wholePlaceholder } from './syntax.ts';

/** By the last key; for `value`, as in `apiKey.value`, by the one before. */
function isNamedSecret(path: Path): boolean {
  const keys = path.filter((key) => typeof key === 'string');
  const key = keys.at(keys.at(-1) === 'value' ? -2 : -1) ?? '';
  return soundsSecret(key.replace(/(?<=[a-z])(?=[A-Z])/g, '_'));
}

/**
 * The places in a body that its kind's schema marks as secret, whatever their keys sound like. A template need not say
 * its kind, so that is told by its `type`; without one, it is taken for a system or an engine.
 */
function markedPlaces({ body }: TemplateBody): string[] {
  const { kind: named, type } = (body ?? {}) as { kind?: unknown; type?: unknown };
  const told = resourceKinds.filter(({ kind, spec }) => {
    const types = (spec.properties as { type?: { enum?: unknown[] } }).type?.enum;
    return named === undefined ? types?.includes(type) : kind === named;
  });
  return (told.length > 0 ? told : [systemKind, engineKind])
    .flatMap(({ spec }) => textsOf(maskSecrets(body, spec, []), ['body']))
    .flatMap(([text, path]) => (text === MASK ? pointer(path) : []));
}

const isAmong = (path: Path, names: Set<string>): boolean =>
  path.some((_, index) => names.has(path.slice(0, index + 1).join('/')));

/** The part of a path in a template that names a parameter, if it leads to the value of one. */
function parameterOf(path: Path): Path | undefined {
  const start = path.lastIndexOf(INCLUDE_PARAMETERS);
  return start >= 0 || path[0] === 'defaultValue' ? path.slice(Math.max(start, 0) + 1) : undefined;
}

/**
 * Which parameters of a template, and of those that it includes, are secret: those that are declared so or named so,
 * and those that are placed where a secret goes. It is known before any value is, so a default can be masked too.
 */
export class Secrecy {
  readonly #declared: Set<string>;
  readonly #marked: Set<string>;
  readonly #names: Set<string>;

  constructor(templates: TemplateBody[]) {
    this.#declared = new Set(templates.flatMap(({ secretParameters = [] }) => secretParameters));
    this.#marked = new Set(templates.flatMap(markedPlaces));
    this.#names = new Set(this.#declared);
    /** The texts that give each parameter its value, by its first key. */
    const values = new Map<unknown, [string, Path][]>();
    for (const [text, path] of templates.flatMap(({ body, defaultValue }) =>
      textsOf({ body, defaultValue }),
    )) {
      if (!text.includes('##')) continue;
      const inSpans = spans(text).map(({ start, end }) => text.slice(start, end));
      const places = inSpans.length === 0 && this.#isSecretPlace(path) ? [text] : inSpans;
      for (const name of places.flatMap(namesIn)) this.#names.add(name);
      const parameter = parameterOf(path);
      if (parameter)
        (values.get(parameter[0]) ?? values.set(parameter[0], []).get(parameter[0])!).push([text, parameter]);
    }
    // A set's iteration takes in what is added meanwhile.
    for (const name of this.#names) {
      for (const [text, parameter] of values.get(name.split('/', 1)[0]) ?? [])
        if (this.ofParameter(parameter)) for (const other of namesIn(text)) this.#names.add(other);
    }
  }

  isDeclared(path: Path): boolean {
    return isAmong(path, this.#declared);
  }

  ofParameter(path: Path): boolean {
    return isAmong(path, this.#names) || isNamedSecret(path);
  }

  /** Whether a text that a template holds is itself a secret, and not only the place for one. */
  ofText(text: string, path: Path): boolean {
    if (text === '' || isReference(text) || wholePlaceholder(text) !== undefined) return false;
    const parameter = parameterOf(path);
    return parameter ? this.ofParameter(parameter) : this.#isSecretPlace(path) && namesIn(text).length === 0;
  }

  /** What to mask in a template's own spec, where it is at `base`. */
  findings(
    { body, defaultValue }: TemplateBody,
    base: Path = [],
  ): { secretPaths: Path[]; plainPaths: Path[] } {
    const found = { secretPaths: [] as Path[], plainPaths: [] as Path[] };
    for (const [text, path] of textsOf({ body, defaultValue })) {
      if (this.ofText(text, path)) found.secretPaths.push([...base, ...path]);
      else if (spans(text).every(({ start, end }) => wholePlaceholder(text.slice(start, end))))
        found.plainPaths.push([...base, ...path]);
    }
    return found;
  }

  #isSecretPlace(path: Path): boolean {
    return isNamedSecret(path) || this.#marked.has(pointer(path));
  }
}
