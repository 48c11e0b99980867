import type { StepType } from '../../contract/batch/incremental.ts';
import { secondsBefore } from '../../platform/moments.ts';
import type { TaskProgress } from './state.ts';

export interface StepRules {
  stepType: StepType;
  resume: 'batch' | 'step';
  lookBackSeconds: number;
  lengthSeconds: number;
}

/** Every time is a moment. */
export interface WindowFacts extends Pick<TaskProgress, 'before' | 'soloBefore' | 'override'> {
  lowEnd: string;
  /** The running batch's start, else the step's own, else High End. */
  end: string;
  /** The start of the batch's latest successful run in which the step loaded. */
  batchStart: string | null;
}

export interface Window {
  from: string;
  before: string;
  empty: boolean;
  /** Whether a success moves the step on. */
  progress: boolean;
}

function fromOf({ stepType, resume, lookBackSeconds, lengthSeconds }: StepRules, facts: WindowFacts): string {
  const { lowEnd, end, before, soloBefore, batchStart } = facts;
  if (stepType === 'WIL') return secondsBefore(end, lengthSeconds);
  if (before === null || stepType === 'FUL' || stepType === 'INL') return lowEnd;
  if (stepType === 'ILO') return end;
  const byBatch =
    resume === 'batch' && batchStart !== null && (soloBefore === null || soloBefore <= batchStart);
  return secondsBefore(byBatch ? batchStart : before, lookBackSeconds);
}

/** The closed-open window of a step that starts now. */
export function windowOf(rules: StepRules, facts: WindowFacts): Window {
  const { override, lowEnd, end } = facts;
  const own = fromOf(rules, facts);
  const from = override?.from ?? (own < lowEnd ? lowEnd : own);
  const before = override?.before ?? end;
  const empty = from >= before;
  return { from, before, empty, progress: !empty && !override?.before };
}
