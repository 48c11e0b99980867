import { createRequire } from 'node:module';
import protobuf, { type Field, type INamespace, type Namespace, type Root, type Type } from 'protobufjs';
import type { SchemaText } from './format.ts';

/** Files that Confluent's serializers take as given and so never register, beside those that protobufjs knows. */
const BUILT_IN: Record<string, string> = {
  'confluent/type/decimal.proto':
    'package confluent.type; message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }',
  'google/type/date.proto':
    'package google.type; message Date { int32 year = 1; int32 month = 2; int32 day = 3; }',
  'google/type/timeofday.proto':
    'package google.type; message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }',
  'google/type/money.proto':
    'package google.type; message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }',
  'google/type/latlng.proto':
    'package google.type; message LatLng { double latitude = 1; double longitude = 2; }',
  'google/type/decimal.proto': 'package google.type; message Decimal { string value = 1; }',
};
const DESCRIPTOR = 'google/protobuf/descriptor.proto';

export interface ProtoFile {
  root: Root;
  packageName: string | null;
  imports: string[];
  /** The file's top-level messages, in the order that message indexes count them. */
  messages: Type[];
}

export function messagesIn(parent: Namespace): Type[] {
  return parent.nestedArray.filter((nested) => nested instanceof protobuf.Type);
}

export function nameOf(type: Type): string {
  return type.fullName.slice(1);
}

/** Each message, followed by those nested in it. */
export function withNested(messages: Type[]): Type[] {
  return messages.flatMap((message) => [message, ...withNested(messagesIn(message))]);
}

/** Without its imports. In a shared root, `messages` includes those of earlier files in the package. */
export function parseProto(schema: string, root = new protobuf.Root()): ProtoFile {
  const parsed = protobuf.parse(schema, root, { keepCase: true, alternateCommentMode: true });
  return {
    root,
    packageName: parsed.package ?? null,
    imports: [...(parsed.imports ?? []), ...(parsed.weakImports ?? [])],
    messages: messagesIn(parsed.package ? root.define(parsed.package) : root),
  };
}

function wellKnown(file: string): INamespace | null {
  if (file !== DESCRIPTOR) return protobuf.common.get(file);
  return createRequire(import.meta.url)('protobufjs/google/protobuf/descriptor.json') as INamespace;
}

function fieldsBelow(parent: Namespace): Field[] {
  return parent.nestedArray.flatMap((nested) => [
    ...(nested instanceof protobuf.Type ? nested.fieldsArray : []),
    ...(nested instanceof protobuf.Namespace ? fieldsBelow(nested) : []),
  ]);
}

/** With its imports, and every type resolved. */
export function linkProto({ schema, imports }: SchemaText): ProtoFile {
  const main = parseProto(schema);
  const registered = new Map(imports.map((file) => [file.name, file.schema]));
  const files = new Set(main.imports);
  for (const file of files) {
    const known = wellKnown(file);
    const builtIn = Object.hasOwn(BUILT_IN, file) ? `syntax = "proto3"; ${BUILT_IN[file]}` : undefined;
    const text = registered.get(file) ?? builtIn;
    if (known?.nested) main.root.addJSON(known.nested);
    else if (text) for (const further of parseProto(text, main.root).imports) files.add(further);
  }
  // Fields are shown under the names that the schema gives them, not in ProtoJSON's camel case.
  for (const field of fieldsBelow(main.root)) Object.assign(field, { jsonName: field.name });
  main.root.resolveAll();
  return main;
}
