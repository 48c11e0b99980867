import { isoOf, nanosOf, type Column } from '../loads/index.ts';
import { isObject, Mismatch, type Registry } from '../schemas/index.ts';

const MAX_DECIMAL_DIGITS = 38;
const DAY = 86_400_000_000_000n;

/** How a number stands for a time. `unit` is in nanoseconds, and `prefix` is what its text leaves out. */
interface TimeForm {
  type: string;
  unit: bigint;
  show(iso: string): string;
  prefix?: string;
}

const instant = (type: string, unit: bigint): TimeForm => ({ type, unit, show: (iso) => `${iso}Z` });
const local = (type: string, unit: bigint): TimeForm => ({ type, unit, show: (iso) => iso });
const timeOfDay = (unit: bigint): TimeForm => ({
  type: 'TIME',
  unit,
  show: (iso) => iso.slice(11),
  prefix: '1970-01-01T',
});

const TIMES = new Map<unknown, TimeForm>([
  ['date', { type: 'DATE', unit: DAY, show: (iso) => iso.slice(0, 10) }],
  ['time-millis', timeOfDay(1_000_000n)],
  ['time-micros', timeOfDay(1000n)],
  ['timestamp-millis', instant('TIMESTAMPTZ', 1_000_000n)],
  ['timestamp-micros', instant('TIMESTAMPTZ', 1000n)],
  ['timestamp-nanos', instant('VARCHAR', 1n)],
  ['local-timestamp-millis', local('TIMESTAMP', 1_000_000n)],
  ['local-timestamp-micros', local('TIMESTAMP', 1000n)],
  ['local-timestamp-nanos', local('VARCHAR', 1n)],
]);

const TYPES = new Map<unknown, string>([
  ['boolean', 'BOOLEAN'],
  ['int', 'INTEGER'],
  ['long', 'BIGINT'],
  ['float', 'FLOAT'],
  ['double', 'DOUBLE'],
  ...['string', 'enum', 'bytes', 'fixed'].map((name) => [name, 'VARCHAR'] as const),
]);

type Node = Record<string, unknown>;

const shortName = (name: unknown): string => String(name).split('.').at(-1)!;

function* namedTypes(node: unknown): Generator<[string, Node]> {
  if (typeof node !== 'object' || node === null) return;
  if (isObject(node) && ('symbols' in node || 'size' in node)) yield [shortName(node.name), node];
  for (const child of Object.values(node)) yield* namedTypes(child);
}

function columnOf(name: string, { type, logicalType, precision, scale = 0 }: Node): Column {
  const column = { name, nullable: true };
  if (logicalType !== 'decimal')
    return { ...column, type: TIMES.get(logicalType)?.type ?? TYPES.get(type) ?? 'JSON' };
  return Number(precision) <= MAX_DECIMAL_DIGITS
    ? { ...column, type: `DECIMAL(${Number(precision)},${Number(scale)})` }
    : { ...column, type: 'VARCHAR', numeric: true };
}

/** The fields of an Avro record as columns. Avro keeps dates and times as numbers, and rows have them as text. */
export class AvroFields {
  readonly columns: Column[] = [];
  readonly #times: [name: string, form: TimeForm][] = [];

  /** `schemas` ends with the record's own, after those that it refers to. */
  constructor(schemas: unknown[]) {
    const named = new Map(namedTypes(schemas));
    const { fields = [] } = Object(schemas.at(-1)) as { fields?: { name: string; type: unknown }[] };
    for (const { name, type } of fields) {
      const [only, ...others] = [type].flat().filter((branch) => branch !== 'null');
      const node =
        others.length > 0 ? {} : isObject(only) ? only : (named.get(shortName(only)) ?? { type: only });
      this.columns.push(columnOf(name, node));
      if (TIMES.has(node.logicalType)) this.#times.push([name, TIMES.get(node.logicalType)!]);
    }
  }

  /** Null unless the schema is Avro. */
  static async of({ client, codecs }: Registry, schemaId: number): Promise<AvroFields | null> {
    const source = await client.schema(schemaId);
    if (source?.type !== 'AVRO') return null;
    const texts = [...(await codecs.imports(source)), source];
    return new AvroFields(texts.map(({ schema }): unknown => JSON.parse(schema)));
  }

  /** Changes a decoded record in place. Throws a Mismatch. */
  timesToText(record: Node): void {
    for (const [name, form] of this.#times) {
      if (record[name] === null) continue;
      try {
        const iso = isoOf(BigInt(record[name] as number | string) * form.unit);
        record[name] = form.show(iso.replace(/\.?0*$/, ''));
      } catch (error) {
        throw Mismatch.at(`/${name}`, (error as RangeError).message);
      }
    }
  }

  /** The reverse. A number is taken for Avro's own. */
  timesToNumbers(row: Node): void {
    for (const [name, { unit, prefix = '' }] of this.#times) {
      const text = row[name];
      if (typeof text !== 'string') continue;
      const nanos = nanosOf(prefix + text);
      if (nanos === null) throw Mismatch.at(`/${name}`, 'must be a date or a time in ISO form');
      if (nanos % unit !== 0n) throw Mismatch.at(`/${name}`, 'is a finer time than the schema holds');
      const count = nanos / unit;
      row[name] = Number.isSafeInteger(Number(count)) ? Number(count) : String(count);
    }
  }
}
