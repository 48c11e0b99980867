import { isDeepStrictEqual } from 'node:util';
import type { TSchema } from 'typebox';
import { MASK } from '../../contract/fields.ts';
import { pointer, type FieldError } from '../../contract/problem.ts';
import { commonSpecFields } from '../../contract/resource.ts';
import { invalid } from '../../platform/errors.ts';
import { maskIn } from '../../platform/masking.ts';
import { embeddedSecrets, hostsOf, isReference, maskEmbedded, replaceEmbedded } from './embedded-secrets.ts';
import { mapTexts, textsOf, valueAt, type Path } from './leaves.ts';

/** A spec in clear, and as it is shown. */
export interface SpecPair<S = unknown> {
  readonly spec: S;
  masked: S;
}

interface SchemaNode {
  format?: string;
  properties?: Record<string, SchemaNode>;
  additionalProperties?: SchemaNode | boolean;
  items?: SchemaNode;
  oneOf?: SchemaNode[];
  allOf?: { then: SchemaNode }[];
}

function isMarkedSecret(node: SchemaNode | boolean | undefined, [key, ...rest]: Path): boolean {
  if (typeof node !== 'object') return false;
  if (key === undefined) return node.format === 'password';
  if (node.oneOf) return node.oneOf.some((variant) => isMarkedSecret(variant, [key, ...rest]));
  if (node.allOf?.some(({ then }) => isMarkedSecret(then, [key, ...rest]))) return true;
  const child = valueAt(node.properties, [key]) as SchemaNode | undefined;
  return isMarkedSecret(child ?? node.items ?? node.additionalProperties, rest);
}

/** Names, labels and descriptions are the user's own words, and never secret. */
export const isCommon = ([field, part]: Path): boolean =>
  field === 'template' ? part === 'name' : field === 'rendered' || Object.hasOwn(commonSpecFields, field!);

/** Masks the fields that the schema marks, those at `secretPaths`, and secrets embedded in any other text but that at `plainPaths`. */
export function maskSecrets<S>(spec: S, schema: TSchema, secretPaths: Path[], plainPaths: Path[] = []): S {
  const [listed, plain] = [new Set(secretPaths.map(pointer)), new Set(plainPaths.map(pointer))];
  return mapTexts(spec, (text, path) => {
    if (isCommon(path) || text === '' || plain.has(pointer(path))) return text;
    if (isMarkedSecret(schema as SchemaNode, path)) return MASK;
    if (!listed.has(pointer(path)) || isReference(text)) return maskEmbedded(text);
    return MASK;
  });
}

export const keepsHosts = (text: string, before: string): boolean =>
  !/\/\/|@/.test(text) || isDeepStrictEqual(hostsOf(text), hostsOf(before));

export const HOST_CHANGED = 'must be given again, since the host that it is sent to has changed';

/** Puts the stored secrets in place of masks, and says which whole fields those were. Throws `invalid`. */
export function restoreSecrets<S>(
  input: S,
  previous: SpecPair<S> | undefined,
  destinations: (spec: S, path: Path) => unknown,
): { spec: S; secretPaths: Path[] } {
  const secretPaths: Path[] = [];
  const masks: { path: Path; found: boolean; sameHost: boolean }[] = [];
  const spec = mapTexts(input, (text, path) => {
    if (isCommon(path) || !text.includes(MASK)) return text;
    const value = valueAt(previous?.spec, path);
    const stored = typeof value === 'string' ? value : '';
    const mask = { path, found: true, sameHost: true };
    const restore = (secret: string | undefined): string => {
      if (masks.at(-1) !== mask) masks.push(mask);
      mask.found &&= secret !== undefined;
      return secret ?? MASK;
    };
    if (text === MASK) {
      secretPaths.push(path);
      return restore(valueAt(previous?.masked, path) === MASK ? stored : undefined);
    }
    const secrets = embeddedSecrets(stored);
    mask.sameHost = keepsHosts(text, stored);
    return replaceEmbedded(text, (secret, label) => (secret === MASK ? restore(secrets.get(label)) : secret));
  });

  // Destinations are compared after restoring, since the field that names a host may be masked itself.
  const errors = masks.flatMap(({ path, found, sameHost }): FieldError[] => {
    if (!found) return [{ path: pointer(path), message: 'is a mask, and no secret is stored for it' }];
    if (sameHost && isDeepStrictEqual(destinations(spec, path), destinations(previous!.spec, path)))
      return [];
    return [{ path: pointer(path), message: HOST_CHANGED }];
  });
  if (errors.length > 0) throw invalid(errors, 'Send the secret itself.');
  return { spec, secretPaths };
}

/** Every secret of a spec, in clear. */
export function secretsOf({ spec, masked }: SpecPair): string[] {
  return textsOf(spec).flatMap(([text, path]) => {
    const shown = valueAt(masked, path);
    return shown === text ? [] : [...(shown === MASK ? [text] : []), ...embeddedSecrets(text).values()];
  });
}

/** Masks secrets in an engine's own words, such as a trace. */
export function scrub(text: string, secrets: string[]): string {
  return maskIn(maskEmbedded(text), secrets);
}

/** Scrubs every text of a JSON document. */
export function scrubAll<T>(document: T, secrets: string[]): T {
  return mapTexts(document, (text) => scrub(text, secrets));
}
