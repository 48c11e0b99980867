import avsc, { type Type, type types as Types } from 'avsc';
import { isNumber } from 'lossless-json';
import { pointer } from '../../../contract/problem.ts';
import type { AvroType } from './avro-types.ts';
import { showDecimal, twosComplement, unscale } from './decimals.ts';
import { digitsOf, fromBase64, isObject, mapValues, showInteger, signedInteger } from './exact-json.ts';
import { Mismatch } from './format.ts';

const { types } = avsc;

type Decimals = AvroType['decimals'];

function branchesOf(union: Types.WrappedUnionType): Type[] {
  return union.types.filter((branch) => branch.typeName !== 'null');
}

/** Turns what avsc read into plain JSON. A union keeps its branch's name only where several could be meant. */
export function showAvro(type: Type, value: unknown, decimals: Decimals): unknown {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'bigint') return showInteger(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (Buffer.isBuffer(value)) {
    const decimal = decimals.get(type);
    return decimal ? showDecimal(value, decimal.scale) : value.toString('base64');
  }
  if (type instanceof types.ArrayType) {
    return (value as unknown[]).map((item) => showAvro(type.itemsType, item, decimals));
  }
  const object = value as Record<string, unknown>;
  if (type instanceof types.MapType) {
    return mapValues(object, (item) => showAvro(type.valuesType as Type, item, decimals));
  }
  if (type instanceof types.RecordType) {
    return Object.fromEntries(
      type.fields.map((field) => [field.name, showAvro(field.type, object[field.name], decimals)]),
    );
  }
  const branches = branchesOf(type as Types.WrappedUnionType);
  const name = Object.keys(object)[0]!;
  const shown = showAvro(
    branches.find((branch) => branch.branchName === name)!,
    object[name],
    decimals,
  );
  return branches.length === 1 ? shown : { [name]: shown };
}

function takeRecord(type: Types.RecordType, value: unknown, decimals: Decimals, path: string): unknown {
  if (!isObject(value)) throw Mismatch.at(path, 'must be an object');
  const names = new Set(type.fields.map((field) => field.name));
  const unknown = Object.keys(value).find((key) => !names.has(key));
  if (unknown !== undefined) throw Mismatch.at(path + pointer([unknown]), `is not a field of ${type.name}`);
  const fields = type.fields.map((field): [string, unknown] => {
    const { name } = field;
    const at = path + pointer([name]);
    if (Object.hasOwn(value, name)) return [name, takeAvro(field.type, value[name], decimals, at)];
    const fallback: unknown = field.defaultValue();
    if (fallback === undefined) throw Mismatch.at(at, 'is required');
    return [name, fallback];
  });
  return Object.fromEntries(fields);
}

function takeUnion(type: Types.WrappedUnionType, value: unknown, decimals: Decimals, path: string): unknown {
  const branches = branchesOf(type);
  if (value === null && branches.length < type.types.length) return null;
  const wrap = (branch: Type, inner: unknown, at = path): unknown => ({
    [branch.branchName!]: takeAvro(branch, inner, decimals, at),
  });
  const holders = branches.filter((branch) => avsc.Type.isType(branch, 'record', 'error', 'map'));
  if (isObject(value)) {
    const [name = '', ...others] = Object.keys(value);
    const named = others.length === 0 ? branches.find((branch) => branch.branchName === name) : undefined;
    // A lone record or map is shown bare, so its only key may happen to be its branch's name.
    if (named && !(branches.length === 1 && holders.length === 1))
      return wrap(named, value[name], path + pointer([name]));
    if (holders.length === 1) return wrap(holders[0]!, value);
  }
  if (branches.length === 1) return wrap(branches[0]!, value);
  // A string may also stand for a number or for bytes, but only where no branch takes it as it is.
  const isText = (branch: Type): number => Number(branch.typeName === 'string');
  const likely = branches.toSorted((a, b) => isText(b) - isText(a));
  for (const branch of isObject(value) ? [] : likely) {
    try {
      return wrap(branch, value);
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
    }
  }
  const names = branches.map((branch) => branch.branchName).join(', ');
  throw Mismatch.at(path, `must be one of ${names}; name it as in { "${branches[0]?.branchName}": … }`);
}

function takeBytes(type: Type, value: unknown, decimals: Decimals, path: string): Buffer {
  const size = type instanceof types.FixedType ? type.size : undefined;
  const decimal = decimals.get(type);
  const bytes = decimal
    ? twosComplement(unscale(digitsOf(value, path), decimal, path), size)
    : fromBase64(value, path);
  if (size !== undefined && bytes.length !== size) throw Mismatch.at(path, `must take ${size} bytes`);
  return bytes;
}

function takeFloat(type: Type, value: unknown, path: string): number {
  if (value === 'NaN' || value === 'Infinity' || value === '-Infinity') return Number(value);
  const digits = digitsOf(value, path);
  if (!isNumber(digits)) throw Mismatch.at(path, 'must be a number');
  const number = Number(digits);
  if (Number.isFinite(type.typeName === 'float' ? Math.fround(number) : number)) return number;
  throw Mismatch.at(path, `is too large for a ${type.typeName}`);
}

/** The reverse of `showAvro`. */
export function takeAvro(type: Type, value: unknown, decimals: Decimals, path: string): unknown {
  if (type instanceof types.RecordType) return takeRecord(type, value, decimals, path);
  if (type instanceof types.WrappedUnionType) return takeUnion(type, value, decimals, path);
  if (type instanceof types.ArrayType) {
    if (!Array.isArray(value)) throw Mismatch.at(path, 'must be an array');
    return value.map((item, index) => takeAvro(type.itemsType, item, decimals, `${path}/${index}`));
  }
  if (type instanceof types.MapType) {
    if (!isObject(value)) throw Mismatch.at(path, 'must be an object');
    return mapValues(value, (item, key) =>
      takeAvro(type.valuesType as Type, item, decimals, path + pointer([key])),
    );
  }
  if (avsc.Type.isType(type, 'bytes', 'fixed')) return takeBytes(type, value, decimals, path);
  if (avsc.Type.isType(type, 'float', 'double')) return takeFloat(type, value, path);
  if (type.branchName === 'long') return signedInteger(value, 64, path);
  if (type.isValid(value)) return value;
  const expected =
    type instanceof types.EnumType ? `one of ${type.symbols.join(', ')}` : `of type ${type.typeName}`;
  throw Mismatch.at(path, `must be ${expected}`);
}
