import type { TaskSpec } from '../../contract/batch/task.ts';
import type { Run } from '../../contract/history.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { LoadContext } from '../loads/index.ts';
import { enoughRows, nameOf, type Verdict } from './checks.ts';
import { counted } from './words.ts';
import type { Delivered } from './write/index.ts';

export interface Counts {
  read: number;
  bad: number;
  leftOut: number;
}

/** Keeps a run's counts and the verdicts on it, and fails the run for one that does not pass. */
export class Ledger {
  readonly #task: TaskSpec;
  readonly #context: LoadContext;
  readonly #validation: Run['validation'] = {};
  #failure: HeddleError | undefined;
  #counts: Counts = { read: 0, bad: 0, leftOut: 0 };

  constructor(task: TaskSpec, context: LoadContext) {
    this.#task = task;
    this.#context = context;
  }

  /** Notes what was read, and judges `maxBadRows` and the least numbers of rows. */
  count(counts: Counts): void {
    const { maxBadRows, checks = [] } = this.#task;
    const { read, bad, leftOut } = (this.#counts = counts);
    this.#context.report({ rowsRead: read, rowsBad: bad });
    if (bad > 0) this.#context.log('warn', `Set aside ${counted(bad, 'bad row')}.`);
    if (maxBadRows !== undefined) {
      const detail = `${counted(bad, 'bad row')}, and at most ${maxBadRows.toLocaleString('en-US')} allowed.`;
      this.record('max-bad-rows', { passed: bad <= maxBadRows, detail });
    }
    for (const check of checks)
      if (check.type === 'min-rows')
        this.record(nameOf(check), enoughRows(check.rows, read - bad - leftOut), 'conflict');
  }

  /** `code` is that of the run's failure if the verdict is against it. Null only reports. */
  record(name: string, verdict: Verdict, code: 'invalid' | 'conflict' | null = 'invalid'): void {
    let free = name;
    for (let number = 2; Object.hasOwn(this.#validation, free); number++) free = `${name} ${number}`;
    Object.defineProperty(this.#validation, free, { value: verdict, enumerable: true });
    this.#context.report({ validation: { ...this.#validation } });
    if (verdict.passed || code === null || this.#failure?.code === 'invalid') return;
    this.#failure = new HeddleError(
      code,
      `The check ${free} failed, so nothing was written. ${verdict.detail}`,
    );
  }

  /** Throws if a verdict is against the run. */
  enforce(): void {
    if (!this.#failure) return;
    if (!Object.hasOwn(this.#validation, 'row-count')) {
      const { read, bad, leftOut } = this.#counts;
      this.record(
        'row-count',
        { passed: false, detail: `${sum(read, 0, bad, leftOut)} A check kept the rest from being written.` },
        null,
      );
    }
    throw this.#failure;
  }

  /** Holds what the target took against what was read. */
  balance({ rows, dataset }: Delivered): void {
    const { read, bad, leftOut } = this.#counts;
    const detail = sum(read, rows, bad, leftOut);
    this.record('row-count', { passed: read === rows + bad + leftOut, detail }, 'conflict');
    this.enforce();
    this.#context.report({ rows, ...(dataset && { targets: [dataset] }) });
    this.#context.log('info', detail);
  }

  /** Notes the rows that no later run will load, for want of a cursor. */
  noteNulls(column: string, count: number): void {
    const detail = `${counted(count, 'row')} with NULL in "${column}", which only the first run loads.`;
    if (count > 0) this.#context.log('warn', detail);
    this.record('null-cursors', { passed: count === 0, detail }, null);
  }
}

function sum(read: number, written: number, bad: number, leftOut: number): string {
  const [wrote, rejected, skipped] = [written, bad, leftOut].map((count) => count.toLocaleString('en-US'));
  return `Read ${counted(read, 'row')}: ${wrote} written, ${rejected} rejected, ${skipped} left out.`;
}
