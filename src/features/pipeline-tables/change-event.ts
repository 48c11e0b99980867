import type { DeadLetter } from '../../contract/dead-letters/letter.ts';
import type { RejectedTableRow } from '../../contract/pipelines/tables.ts';
import { showDecimal } from '../schemas/index.ts';

const OPERATIONS: Record<string, RejectedTableRow['operation']> = {
  r: 'copy',
  c: 'insert',
  u: 'update',
  d: 'delete',
};
const DAY_MS = 86_400_000;

/** As Connect's JsonConverter writes it. */
interface Schema {
  field?: string;
  name?: string;
  fields?: Schema[];
  parameters?: { scale?: string };
}

type Struct = Record<string, unknown>;

const decimal = (bytes: unknown, scale: unknown): string =>
  showDecimal(Buffer.from(String(bytes), 'base64'), Number(scale));

/** Without a zone, as the column has none. */
function localTime(micros: bigint): string {
  const fraction = ((micros % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const seconds = new Date(Number((micros - fraction) / 1000n)).toISOString().slice(0, -5);
  return fraction === 0n ? seconds : `${seconds}.${String(fraction).padStart(6, '0')}`;
}

/** For the types that travel as bytes or as a count since 1970. */
const READABLE = new Map<string, (value: never, schema: Schema) => string>([
  [
    'org.apache.kafka.connect.data.Decimal',
    (bytes: string, { parameters }) => decimal(bytes, parameters?.scale),
  ],
  ['io.debezium.data.VariableScaleDecimal', ({ value, scale }: Struct) => decimal(value, scale)],
  ['io.debezium.time.Date', (days: number) => new Date(days * DAY_MS).toISOString().split('T')[0]!],
  ['io.debezium.time.Timestamp', (millis: number | string) => localTime(BigInt(millis) * 1000n)],
  ['io.debezium.time.MicroTimestamp', (micros: number | string) => localTime(BigInt(micros))],
]);

function readable(value: unknown, schema: Schema | undefined): unknown {
  if (value === null || value === undefined || !schema) return value ?? null;
  try {
    const show = READABLE.get(schema.name ?? '');
    if (show) return show(value as never, schema);
    const columns = schema.fields?.map((each) => [
      each.field,
      readable((value as Struct)[each.field!], each),
    ]);
    return columns ? Object.fromEntries(columns) : value;
  } catch {
    // Such as PostgreSQL's infinity, which no date can hold.
    return value;
  }
}

/** Null for anything but JSON with a schema, such as a value that was cut for its size. */
function payloadOf(decoded: unknown): Struct | null {
  const { schema, payload } = (decoded ?? {}) as { schema?: Schema; payload?: unknown };
  return readable(payload, schema) as Struct | null;
}

export function rejectedRowView(letter: DeadLetter): RejectedTableRow {
  const { id, offset, timestamp, reason, status, statusDate, statusBy } = letter;
  const event = payloadOf(letter.value);
  const operation = OPERATIONS[String(event?.op)] ?? null;
  const row = event?.after ?? event?.before ?? null;
  return {
    id,
    offset,
    timestamp,
    operation,
    key: payloadOf(letter.key),
    row,
    reason,
    status,
    statusDate,
    statusBy,
  };
}

/** A key without its schema, which differs between the jobs that write a topic and changes with a column's type. */
export function rowOfKey(key: Buffer): Buffer {
  return key.subarray(Math.max(0, key.indexOf(',"payload":')));
}
