import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { DuckDb } from '../../src/adapters/duckdb/index.ts';
import { formatOf, type TaskSource } from '../../src/contract/batch/ends/index.ts';
import type { BadRow } from '../../src/contract/batch/execution.ts';
import { badRowsOf } from '../../src/features/copy/bad-rows.ts';
import { declaredColumn, fit, goodRows, type Mold } from '../../src/features/copy/fit/index.ts';
import { readFiles, type RowFormat } from '../../src/features/copy/read/files.ts';
import type { Relation } from '../../src/features/copy/relation.ts';
import { jsonLines } from '../../src/features/copy/write/text.ts';

export type Options = Omit<TaskSource, 'system'> & Partial<Pick<Mold, 'table' | 'purpose'>>;

/** The steps of a copy on one DuckDB, for the many small cases that need not each start a process. */
export function openWorkshop() {
  const scratchDir = mkdtempSync(join(tmpdir(), 'heddle-copy-'));
  const { signal } = new AbortController();
  const db = new DuckDb({ threads: 1 }, scratchDir, signal);
  const log: string[] = [];
  const context = {
    signal,
    scratchDir,
    log: (_: string, message: string) => void log.push(message),
    progress: () => {},
    remember: (path: string) => Promise.resolve(path),
    recall: (id: string, path: string) => copyFile(id, path),
  };

  async function relationOf(name: string, content: string | Buffer, options: Options = {}) {
    const { table = null, purpose = 'typed-file' } = options;
    const path = join(scratchDir, randomUUID());
    writeFileSync(path, content);
    const format = formatOf({ system: '', fileName: name }) as RowFormat;
    const declared = options.columns?.map(declaredColumn);
    const expected = (declared ?? table ?? []).map((column) => column.name);
    const source = await readFiles(
      { format, files: [{ name, path }] },
      { options, expected },
      { db, context },
    );
    const mold = { options, declared, table, purpose, mergeKey: [], sparse: format.startsWith('json') };
    return fit(source, mold, { db, context });
  }

  /** `lines` are the good rows as JSON, with every digit. */
  async function contentOf(relation: Relation) {
    const bad: BadRow[] = [];
    for await (const row of badRowsOf(relation, db)) bad.push(row);
    const json = relation.columns.length > 0 ? await text(jsonLines(goodRows(relation), db)) : '';
    const lines = json.split('\n').slice(0, -1);
    const rows = lines.map((line) => JSON.parse(line) as Record<string, unknown>);
    return {
      lines,
      rows,
      bad,
      types: relation.columns.map(({ type, numeric }) => (numeric ? 'NUMERIC' : type)),
    };
  }

  return {
    db,
    context,
    relationOf,
    contentOf,
    async read(...file: Parameters<typeof relationOf>) {
      log.length = 0;
      return { ...(await contentOf(await relationOf(...file))), log: log.join('\n') };
    },
    async close() {
      await db.close();
      rmSync(scratchDir, { recursive: true });
    },
  };
}
