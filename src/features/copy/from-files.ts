import { createReadStream } from 'node:fs';
import { HeddleError } from '../../platform/errors.ts';
import type { Advance, Bounds, FileSet, FileSource } from '../loads/index.ts';
import type { Copying } from './copying.ts';
import { deliver } from './deliver.ts';
import { boundsOf } from './extent/range.ts';
import { readFiles, sizeOf } from './read/files.ts';
import { counted, listed } from './words.ts';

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
  const { task, context, ledger, db } = copying;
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
  db.start();
  const relation = await readFiles({ format, files }, { options: task.source, expected }, copying);
  const isCut =
    bounds !== undefined &&
    bounds.column === undefined &&
    (bounds.type === 'timestamp' || set.mark !== undefined);
  const { advance, nulls } = await deliver(relation, { rejected, isCut }, { ...copying, mold });
  if (bounds?.column !== undefined && !bounds.nulls) ledger.noteNulls(bounds.column, nulls);
  return isCut && set.mark ? { mark: set.mark, memory: null } : advance;
}
