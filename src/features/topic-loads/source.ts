import { mkdtemp, open } from 'node:fs/promises';
import { join } from 'node:path';
import { KafkaError, type KafkaCluster, type RawRecord, type Span } from '../../adapters/kafka/index.ts';
import type { TaskSource } from '../../contract/batch/ends/index.ts';
import type { BadRow } from '../../contract/batch/execution.ts';
import { hasCode, HeddleError, invalidField } from '../../platform/errors.ts';
import { jsonLinesIn } from '../../platform/lines.ts';
import type { Bounds, FileSet, FileSource, LoadContext, Opening } from '../loads/index.ts';
import { Mismatch, type Schemas } from '../schemas/index.ts';
import { lossOf, markAfter } from './marks.ts';
import { RowReader } from './row-reader.ts';
import { shownRecord } from './shown-record.ts';
import { select, type Selection } from './selection.ts';

/** The committed records of a topic, up to where it ends when the read starts, as a file of JSON Lines. */
export class TopicSource implements FileSource {
  readonly gives = 'files';
  readonly #end: TaskSource;
  readonly #system: string;
  readonly #context: LoadContext;
  readonly #cluster: KafkaCluster;
  readonly #schemas: Schemas;
  readonly #hangUp = (): void => void this.#cluster.close();

  constructor(
    end: TaskSource,
    { system, context }: Opening<'kafka'>,
    { cluster, schemas }: { cluster: KafkaCluster; schemas: Schemas },
  ) {
    this.#end = end;
    this.#system = system.name;
    this.#context = context;
    this.#cluster = cluster;
    this.#schemas = schemas;
    context.signal.addEventListener('abort', this.#hangUp);
  }

  async read(bounds?: Bounds): Promise<FileSet> {
    const name = this.#end.topic!;
    const topic = await this.#cluster.topic(name).catch((error: unknown) => {
      throw hasCode(error, 'not_found')
        ? invalidField('/source/topic', `there is no topic "${name}"`)
        : error;
    });
    const selection = await select(this.#cluster, topic, bounds);
    for (const doubt of selection.doubts) this.#context.log('warn', doubt);
    for (const loss of selection.losses) this.#lose(loss);

    const files = await this.#spool(selection);
    if ((await this.#cluster.topic(name)).id !== topic.id)
      throw new HeddleError('conflict', `The topic ${name} was deleted and made again while it was read.`);
    const isToTheEnd = bounds?.column === undefined && bounds?.before === undefined;
    return {
      ...files,
      ...(isToTheEnd && { mark: { type: 'text', value: markAfter(topic.id, selection.spans) } }),
    };
  }

  close(): Promise<void> {
    this.#context.signal.removeEventListener('abort', this.#hangUp);
    return this.#cluster.close();
  }

  #lose(loss: string): void {
    if (!this.#end.failOnLoss) return this.#context.log('warn', loss);
    throw new HeddleError('invalid', loss, { hint: 'To go on, set the watermark or switch failOnLoss off.' });
  }

  async #spool({ spans, keeps }: Selection): Promise<FileSet> {
    const context = this.#context;
    const reader = new RowReader(this.#end, await this.#schemas.registries.find(this.#system));
    const folder = await mkdtemp(join(context.scratchDir, 'topic-'));
    const [rowsPath, badPath] = [join(folder, 'rows.jsonl'), join(folder, 'bad.jsonl')];
    const [rowsFile, badFile] = await Promise.all([open(rowsPath, 'a'), open(badPath, 'a')]);
    const total = spans.reduce((sum, { start, end }) => sum + end - start, 0);
    const seen = { rows: 0, bad: 0, tombstones: 0, offsets: 0 };
    try {
      for (const span of spans) {
        for await (const records of this.#records(span)) {
          let [rows, bad] = ['', ''];
          for (const record of records) {
            if (!keeps(record.timestamp)) continue;
            if (record.value === null) {
              seen.tombstones++;
              continue;
            }
            try {
              rows += `${await reader.lineOf({ ...record, value: record.value }, span.partition)}\n`;
              seen.rows++;
            } catch (error) {
              if (!(error instanceof Mismatch)) throw error;
              const { path, message } = error.errors[0]!;
              const row: BadRow = {
                ...shownRecord(span, record),
                column: path.slice(1) || null,
                reason: message,
              };
              bad += `${JSON.stringify(row)}\n`;
              seen.bad++;
            }
          }
          await Promise.all([rowsFile.appendFile(rows), badFile.appendFile(bad)]);
          const passed = seen.offsets + (records.at(-1)?.offset ?? span.start) - span.start;
          context.progress({ phase: 'reading', rows: seen.rows, fraction: passed / total });
        }
        seen.offsets += span.end - span.start;
      }
    } finally {
      await Promise.all([rowsFile.close(), badFile.close()]);
    }
    if (seen.tombstones > 0) context.log('info', `Tombstones left out: ${seen.tombstones}.`);
    return {
      format: 'jsonl',
      files: [{ path: rowsPath, name: this.#end.topic! }],
      columns: reader.columns(),
      rejected: { count: seen.bad, rows: jsonLinesIn<BadRow>(badPath) },
    };
  }

  /** Retention may overtake the reader. */
  async *#records(span: Span): AsyncGenerator<RawRecord[]> {
    for (let offset = span.start; ;) {
      try {
        for await (const { records, nextOffset } of this.#cluster.scan({ ...span, offset }, span.end)) {
          yield records.filter((record) => record.offset < span.end);
          offset = nextOffset;
        }
        return;
      } catch (error) {
        if (!(error instanceof KafkaError && error.kafkaCode === 'OFFSET_OUT_OF_RANGE')) throw error;
        const start = (await this.#cluster.edges([span], 'earliest'))[0]!.offset;
        if (start <= offset)
          throw new HeddleError(
            'conflict',
            `Partition ${span.partition} of ${span.topic} shrank while it was read.`,
          );
        this.#lose(lossOf({ ...span, start: offset, end: Math.min(start, span.end) }));
        offset = start;
      }
    }
  }
}
