import type { Receipt } from '../loads/index.ts';

/** The default of a broker's `offset.metadata.max.bytes`. */
const MAX_NOTE_LENGTH = 4096;

type Entry = [instanceId: string, fence: number, mark?: string | null];

/**
 * The newest receipts that fit a note, since an instance may be retried by hand after later ones have run. Only the
 * newest keeps its mark, if there is room: the fence alone tells which execution committed.
 */
export function noteOf([newest, ...earlier]: [Receipt, ...Receipt[]]): string {
  const fits = (entries: Entry[]): boolean => Buffer.byteLength(JSON.stringify(entries)) <= MAX_NOTE_LENGTH;
  const { instanceId, fence, mark } = newest;
  const entries: Entry[] = fits([[instanceId, fence, mark]])
    ? [[instanceId, fence, mark]]
    : [[instanceId, fence]];
  entries.push(...earlier.map((receipt): Entry => [receipt.instanceId, receipt.fence]));
  while (!fits(entries)) entries.pop();
  return JSON.stringify(entries);
}

/** Newest first. */
export function receiptsIn(notes: string[], taskId: string): Receipt[] {
  return notes
    .flatMap((note) => JSON.parse(note) as Entry[])
    .map(([instanceId, fence, mark = null]) => ({ taskId, instanceId, fence, mark }))
    .sort((a, b) => b.fence - a.fence);
}
