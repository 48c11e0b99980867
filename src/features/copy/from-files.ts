import { createReadStream } from 'node:fs';
import { HeddleError } from '../../platform/errors.ts';
import type { Advance, Bounds, FileSet, FileSource } from '../loads/index.ts';
import type { Copying } from './copying.ts';
import { shortcutFor } from './csv-to-table.ts';
import { deliver, prepare, type Prepared } from './deliver.ts';
import { boundsOf } from './extent/range.ts';
import { readFiles, sizeOf } from './read/files.ts';
import { counted, listed } from './words.ts';
import { stageBytes } from './write/index.ts';

function boundsFor({ task: { incremental }, extent }: Copying): Bounds | undefined {
  if (!incremental || extent.by === 'all' || extent.by === 'changes') return undefined;
  return boundsOf(extent, incremental, extent.by === 'window' ? 'timestamp' : (extent.mark?.type ?? 'text'));
}

/** Binary files have no rows to count. */
async function copyBinary({ files }: FileSet, { target, context, ledger }: Copying): Promise<undefined> {
  if (target.takes !== 'files')
    throw new HeddleError('invalid', 'Binary files cannot be written to a table.');
  const targets = [];
  for (const { path, name } of files) {
    context.progress({ phase: 'copying', rows: null, fraction: targets.length / files.length });
    const content = createReadStream(path, { highWaterMark: 2 ** 20, signal: context.signal });
    targets.push((await target.stage(content, { name })).dataset);
  }
  const detail = `Copied ${counted(files.length, 'file')} of ${counted(await sizeOf(files), 'byte')} in all.`;
  ledger.record('file-count', { passed: true, detail });
  context.report({ targets });
  context.log('info', detail);
}

export async function copyFromFiles(source: FileSource, copying: Copying): Promise<Advance | undefined> {
  const { task, context, ledger } = copying;
  const bounds = boundsFor(copying);
  const set = await source.read(bounds);
  const { format, files, rejected } = set;
  if (set.datasets) context.report({ sources: set.datasets });
  if (format === 'binary') return copyBinary(set, copying);
  if (task.source.format !== 'topic' && files.length > 0)
    context.log(
      'info',
      `Reading ${counted(files.length, 'file')}: ${listed(files.map(({ name }) => name))}.`,
    );

  const declared = copying.mold.declared ?? set.columns;
  const mold = { ...copying.mold, declared, sparse: format === 'json' || format === 'jsonl' };
  const expected = (declared ?? mold.table ?? []).map(({ name }) => name);
  const isCut =
    bounds !== undefined &&
    bounds.column === undefined &&
    (bounds.type === 'timestamp' || set.mark !== undefined);
  const careful = async (): Promise<Prepared> => {
    const relation = await readFiles({ format, files }, { options: task.source, expected }, copying);
    return prepare(relation, { rejected, isCut }, { ...copying, mold });
  };

  const shortcut = format === 'csv' && !rejected ? await shortcutFor(files, { ...copying, mold }) : undefined;
  if (shortcut) {
    const rows = shortcut.rows(async () => (await careful()).output);
    ledger.balance(await stageBytes(shortcut.columns, rows, copying));
    return undefined;
  }
  const prepared = await careful();
  if (bounds?.column !== undefined && !bounds.nulls)
    ledger.noteNulls(bounds.column, prepared.selection?.nulls ?? 0);
  const advance = await deliver(prepared, copying);
  return isCut && set.mark ? { mark: set.mark, memory: null } : advance;
}
