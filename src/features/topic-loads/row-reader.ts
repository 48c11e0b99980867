import type { RawRecord } from '../../adapters/kafka/index.ts';
import type { TaskSource } from '../../contract/batch/ends/index.ts';
import { hasCode, invalidField } from '../../platform/errors.ts';
import type { Column } from '../loads/index.ts';
import { decodePayload, withoutConnectSecrets } from '../records/index.ts';
import { isObject, Mismatch, schemaIdOf, type Registry } from '../schemas/index.ts';
import { AvroFields } from './avro-fields.ts';

const RECORD_TYPES = { key: 'VARCHAR', partition: 'INTEGER', offset: 'BIGINT', timestamp: 'TIMESTAMPTZ' };
type RecordPart = keyof typeof RECORD_TYPES;

/** Turns the records of one topic into JSON Lines, and learns their columns on the way. */
export class RowReader {
  readonly #end: TaskSource;
  readonly #registry: Registry | null;
  readonly #added: [RecordPart, string][];
  readonly #fields = new Map<number, AvroFields | null>();
  /** Of the rows so far. Null stands for those that have no Avro schema. */
  readonly #shapes = new Set<AvroFields | null>();

  constructor(end: TaskSource, registry: Registry | null) {
    this.#end = end;
    this.#registry = registry;
    this.#added = Object.entries(end.recordColumns ?? {}) as [RecordPart, string][];
  }

  /** Those of every schema that was met. Unknown if a row had none, or if two disagree about a column's type. */
  columns(): Column[] | undefined {
    const byName = new Map<string, Column>();
    for (const shape of this.#shapes) {
      if (!shape) return undefined;
      for (const column of shape.columns) {
        if ((byName.get(column.name) ?? column).type !== column.type) return undefined;
        byName.set(column.name, column);
      }
    }
    const added = this.#added.map(([part, name]) => ({ name, type: RECORD_TYPES[part], nullable: true }));
    return byName.size > 0 ? [...byName.values(), ...added] : undefined;
  }

  /** Throws a Mismatch for a record that is no row. Anything else that it throws is not the record's fault. */
  async lineOf(record: RawRecord & { value: Buffer }, partition: number): Promise<string> {
    const bytes = withoutConnectSecrets(record.key, record.value)!;
    const fields = await this.#fieldsOf(bytes);
    const [value, { format, problem, exactJson }] = await decodePayload(bytes, undefined, this.#codecs);
    if (!isObject(value)) throw Mismatch.at('', problem ?? 'The value is not a JSON object.');
    fields?.timesToText(value);
    // JSON has line ends only between its tokens.
    const written = format === 'json' ? bytes.toString() : exactJson;
    const own = written?.replace(/[\r\n]/g, ' ').trim() ?? JSON.stringify(value);
    const line = this.#added.length > 0 ? await this.#extend(own, value, record, partition) : own;
    this.#shapes.add(fields);
    return line;
  }

  get #codecs(): Registry['codecs'] | null {
    return this.#registry?.codecs ?? null;
  }

  /** Asked before decoding, which would take a registry that does not answer for a bad record. */
  async #fieldsOf(bytes: Buffer): Promise<AvroFields | null> {
    const [registry, schemaId] = [this.#registry, schemaIdOf(bytes)];
    if (!registry || schemaId === null) return null;
    if (!this.#fields.has(schemaId)) {
      const codec = await registry.codecs.byId(schemaId).catch((error: unknown) => {
        if (!hasCode(error, 'not_found') && !hasCode(error, 'invalid')) throw error;
      });
      if (!codec) return null;
      this.#fields.set(schemaId, await AvroFields.of(registry, schemaId));
    }
    return this.#fields.get(schemaId)!;
  }

  async #extend(own: string, value: object, record: RawRecord, partition: number): Promise<string> {
    const { offset, timestamp } = record;
    const taken = this.#added.find(([, name]) => Object.hasOwn(value, name));
    if (taken) {
      const message = `the record at offset ${offset} of partition ${partition} has a field "${taken[1]}" already`;
      throw invalidField(`/source/recordColumns/${taken[0]}`, message, 'Give the column another name.');
    }
    const key = this.#end.recordColumns?.key ? await this.#keyText(record.key) : null;
    const parts = { key, partition, offset, timestamp: timestamp < 0 ? null : new Date(timestamp) };
    const added = JSON.stringify(Object.fromEntries(this.#added.map(([part, name]) => [name, parts[part]])));
    return /^\{\s*\}$/.test(own) ? added : `${own.slice(0, -1)},${added.slice(1)}`;
  }

  async #keyText(bytes: Buffer | null): Promise<string | null> {
    const { keyFormat } = this.#end;
    if (!bytes) return null;
    if (!keyFormat) await this.#fieldsOf(bytes);
    const [key, { format, problem, exactJson }] = await decodePayload(bytes, keyFormat, this.#codecs);
    if (problem && (keyFormat || format === 'bytes'))
      throw Mismatch.at('', `The key cannot be read; see keyFormat. ${problem}`);
    if (format === 'json') return bytes.toString();
    return typeof key === 'string' ? key : (exactJson ?? JSON.stringify(key));
  }
}
