import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TableMapping } from '../../contract/pipelines/mappings.ts';
import { testConnection } from '../health/index.ts';
import type { SystemDriver } from '../loads/index.ts';
import { columns } from './files.ts';

/** Gives the mappings to copies and dataflows. They come from MongoDB, so a runner needs neither the API nor a token. */
export function heddleDriver(read: () => Promise<TableMapping[]>): SystemDriver<'heddle'> {
  return {
    test: () => testConnection({ 'table-mappings': async () => `Rows: ${(await read()).length}.` }),
    dataset: ({ name }, { table = '' }) => ({ namespace: 'heddle', name: table, system: name }),
    source: ({ table = '' }, { context }) => ({
      gives: 'files',
      async read() {
        const path = join(await mkdtemp(join(context.scratchDir, 'mappings-')), 'rows.jsonl');
        const lines = (await read()).map((row) => `${JSON.stringify(row)}\n`);
        await writeFile(path, lines.join(''));
        return { format: 'jsonl', files: [{ path, name: table }], columns };
      },
      close: async () => {},
    }),
  };
}
