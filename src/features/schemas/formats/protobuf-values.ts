import protobuf, { type Field, type Type } from 'protobufjs';
import protojson from 'protobufjs/ext/protojson.js';
import { pointer } from '../../../contract/problem.ts';
import { parseDecimal, showDecimal, twosComplement } from './decimals.ts';
import { digitsOf, isObject, mapValues, replaceExact } from './exact-json.ts';
import { Mismatch } from './format.ts';

const DECIMAL = '.confluent.type.Decimal';
const LONGS = new Set(['int64', 'uint64', 'sint64', 'fixed64', 'sfixed64']);

/** ProtoJSON gives these forms of their own, such as RFC 3339 text for a Timestamp. */
function hasOwnForm(type: Type): boolean {
  return type.fullName.startsWith('.google.protobuf.');
}

function eachItem(field: Field, value: unknown, change: (item: unknown, at: string) => unknown): unknown {
  if (field.map)
    return isObject(value) ? mapValues(value, (item, key) => change(item, pointer([key]))) : value;
  if (field.repeated)
    return Array.isArray(value) ? value.map((item, index) => change(item, `/${index}`)) : value;
  return change(value, '');
}

/** What a reader gets for a field that is not on the wire; undefined where it can tell that the field is absent. */
function implicitValue(field: Field): unknown {
  if (field.map) return {};
  if (field.repeated) return [];
  if (field.hasPresence || field.resolvedType instanceof protobuf.Type) return undefined;
  if (field.resolvedType) return field.resolvedType.valuesById[0];
  if (LONGS.has(field.type)) return '0';
  return field.type === 'bytes' ? '' : field.typeDefault;
}

function complete(type: Type, json: unknown): unknown {
  if (hasOwnForm(type) || !isObject(json)) return json;
  if (type.fullName === DECIMAL) {
    const { value = '', scale = 0 } = json as { value?: string; scale?: number };
    return showDecimal(Buffer.from(value, 'base64'), scale);
  }
  const fields = type.fieldsArray.flatMap((field): [string, unknown][] => {
    const { name, resolvedType } = field;
    const value = Object.hasOwn(json, name) ? json[name] : implicitValue(field);
    if (value === undefined) return [];
    if (!(resolvedType instanceof protobuf.Type)) return [[name, value]];
    return [[name, eachItem(field, value, (item) => complete(resolvedType, item))]];
  });
  return { ...Object.fromEntries(fields), ...extensionsOf(json) };
}

/** ProtoJSON names an extension in brackets. */
function extensionsOf(json: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(json).filter(([key]) => key.startsWith('[')));
}

/** ProtoJSON, with the fields that it leaves out for being zero, and with Confluent's decimals as digits. */
export function showProto(type: Type, data: Uint8Array): unknown {
  return complete(type, protojson.toJson(type, type.decode(data)));
}

function takeDecimal(value: unknown, path: string): unknown {
  const decimal = parseDecimal(digitsOf(value, path));
  if (!decimal) throw Mismatch.at(path, 'must be a decimal number');
  const precision = decimal.unscaled.toString().replace('-', '').length;
  return { value: twosComplement(decimal.unscaled).toString('base64'), precision, scale: decimal.scale };
}

function takeItem(field: Field, value: unknown, path: string): unknown {
  if (value === null) return null;
  if (field.resolvedType instanceof protobuf.Type) return takeMessage(field.resolvedType, value, path);
  return LONGS.has(field.type) ? digitsOf(value, path) : replaceExact(value, Number);
}

function takeMessage(type: Type, value: unknown, path: string): unknown {
  if (/^\.google\.protobuf\.U?Int64Value$/.test(type.fullName)) return digitsOf(value, path);
  if (hasOwnForm(type)) return replaceExact(value, Number);
  if (type.fullName === DECIMAL) return takeDecimal(value, path);
  if (!isObject(value)) throw Mismatch.at(path, 'must be an object');
  const missing = type.fieldsArray.find((field) => field.required && value[field.name] == null);
  if (missing) throw Mismatch.at(path + pointer([missing.name]), 'is required');
  return mapValues(value, (given, name) => {
    const at = path + pointer([name]);
    const field = Object.hasOwn(type.fields, name) ? type.fields[name] : undefined;
    return field ? eachItem(field, given, (item, below) => takeItem(field, item, at + below)) : given;
  });
}

/** The reverse of `showProto`. */
export function takeProto(type: Type, value: unknown): Uint8Array {
  const json = takeMessage(type, value, '');
  try {
    return type.encode(protojson.fromJson(type, json)).finish();
  } catch (error) {
    throw Mismatch.at('', (error as Error).message.replace(/^\./, ''));
  }
}
