import type { PipelineTable } from '../../contract/pipelines/tables.ts';
import { same } from '../../platform/same.ts';
import type { Comparison } from './compare.ts';

export interface Verdict {
  /** `unsettled`: the sides differ, and changes in flight may be all there is to it. */
  is: 'equal' | 'different' | 'unsettled' | 'unread';
  detail: string;
  /** Of the source. */
  rows: number | null;
}

export interface Circumstances {
  /** The comparison before this one. */
  earlier?: Comparison;
  state?: Pick<PipelineTable, 'phase' | 'pendingRows' | 'rejectedRows'>;
  /** False if only its log is followed. */
  copied: boolean;
}

const rowsText = (rows: number, kind = ''): string =>
  `${rows.toLocaleString('en-US')} ${kind}row${rows === 1 ? '' : 's'}`;

/** Why the sides may be equal once the pipeline has caught up. */
function doubtOf({ source, target }: Comparison, { earlier, state }: Circumstances): string | undefined {
  if (!earlier) return 'it has been compared only once so far';
  if (!same(earlier.source, source)) return 'the source changed during the comparison';
  if (!same(earlier.target, target)) return 'the target changed during the comparison';
  if (state && state.phase !== 'FOLLOWING') return `the table is ${state.phase}`;
  if (state?.pendingRows == null) return 'it is not known whether any wait in its topic';
  return state.pendingRows > 0
    ? `its topic still has ${rowsText(state.pendingRows)} for the target`
    : undefined;
}

export function verdictOf(comparison: Comparison, circumstances: Circumstances): Verdict {
  const { source, target, lacking } = comparison;
  const { rows } = source;
  if (same(source, target))
    return {
      is: 'equal',
      rows,
      detail: `Both have ${rowsText(rows)}, with the checksum ${source.checksum}.`,
    };

  const doubt = doubtOf(comparison, circumstances);
  const rejected = circumstances.state?.rejectedRows;
  const sentences = [
    rows === target.rows
      ? `Both have ${rowsText(rows)}, but the checksums are ${source.checksum} and ${target.checksum}.`
      : `The source has ${rowsText(rows)} and the target ${target.rows.toLocaleString('en-US')}.`,
    doubt
      ? `This may be changes in flight: ${doubt}.`
      : 'Neither side changed between two comparisons and nothing waits in the topic, so these are no changes in flight, unless the source job is behind the log.',
    rejected && `It has ${rowsText(rejected, 'rejected ')}.`,
    lacking.length > 0 && `The target has no column ${lacking.join(', ')}.`,
    !circumstances.copied && 'It was never copied in full.',
  ];
  return { is: doubt ? 'unsettled' : 'different', rows, detail: sentences.filter(Boolean).join(' ') };
}

/** What is wrong, in a line. Null if all are equal. */
export function summaryOf(verdicts: Verdict[]): string | null {
  const wording = {
    different: 'different',
    unsettled: 'different, perhaps only by changes in flight',
    unread: 'not readable',
  };
  const parts = Object.entries(wording).flatMap(([kind, words]) => {
    const { length } = verdicts.filter(({ is }) => is === kind);
    return length > 0 ? `${length} of ${verdicts.length} tables ${length === 1 ? 'is' : 'are'} ${words}` : [];
  });
  return parts.length > 0 ? `${parts.join('; ')}.` : null;
}
