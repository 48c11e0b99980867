import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'lossless-json';
import type { SchemaSource } from '../../adapters/registry/index.ts';
import type { FieldChange, SchemaField } from '../../contract/schemas/schema.ts';
import { outlineOf } from './formats/index.ts';

/** Registries store JSON on one line. A text that does not parse is left as it is. */
export function indented({ type, schema }: SchemaSource): string {
  try {
    return type === 'PROTOBUF' ? schema : stringify(parse(schema), null, 2)!;
  } catch {
    return schema;
  }
}

/** Whatever the layout of their JSON, which some registries would take for a new version. */
export function isSameSchema(a: SchemaSource, b: SchemaSource): boolean {
  return (
    a.type === b.type &&
    isDeepStrictEqual(a.references, b.references) &&
    indented(a).trim() === indented(b).trim()
  );
}

/** JSON Schema's alternatives can each have a field of one name, so a path may have several types. */
function byPath(fields: SchemaField[]): Map<string, string> {
  const described = new Map<string, string>();
  for (const { path, type, default: fallback } of fields) {
    const text = fallback === null ? type : `${type}, default ${fallback}`;
    described.set(path, described.has(path) ? `${described.get(path)}; ${text}` : text);
  }
  return described;
}

/** Without an older schema, every field is new. Null if a text cannot be parsed. */
export function fieldChanges(older: SchemaSource | null, newer: SchemaSource): FieldChange[] | null {
  const [oldFields, newFields] = [older ? outlineOf(older)?.fields : [], outlineOf(newer)?.fields];
  if (!oldFields || !newFields) return null;
  const [before, after] = [byPath(oldFields), byPath(newFields)];
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((path): FieldChange[] => {
    const [from, to] = [before.get(path) ?? null, after.get(path) ?? null];
    return from === to
      ? []
      : [{ op: from === null ? 'add' : to === null ? 'remove' : 'replace', path, from, to }];
  });
}
