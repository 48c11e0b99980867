import type { BadRow, Execution, LogLine } from '../../contract/batch/execution.ts';
import type { Progress } from '../../contract/batch/instance.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Executions } from '../executions/index.ts';
import type { RunRecord } from '../history/index.ts';
import type { Findings } from '../loads/index.ts';
import { scrub } from '../resources/index.ts';

const LOG_LINES = 2000;
const DATASETS = 100;
const TEXT_LENGTH = 100_000;
const BAD_ROWS = { count: 1_000_000, length: 256e6 };
const CHUNK = { count: 1000, length: 1e6 };

/** Gathers what an execution says of itself. No secret gets through it. */
export class Journal {
  progress: Progress | null = null;
  findings: Findings = { rowsRead: null, rows: null, rowsBad: null, validation: {} };
  readonly execution: Execution;
  readonly secrets: string[] = [];
  readonly #clock: Clock;
  readonly #executions: Executions;
  readonly #runId: string;
  readonly #lines: LogLine[] = [];
  #linesWritten = 0;
  #badLength = 0;

  constructor(clock: Clock, executions: Executions, run: RunRecord) {
    this.execution = { ...run.execution! };
    this.#clock = clock;
    this.#executions = executions;
    this.#runId = run.id;
  }

  clean(text: string): string {
    return scrub(text.slice(0, TEXT_LENGTH * 2), this.secrets)
      .slice(0, TEXT_LENGTH)
      .toWellFormed();
  }

  log(level: LogLine['level'], message: string): void {
    const date = this.#clock.now().toISOString();
    if (this.#lines.length < LOG_LINES || level === 'error')
      this.#lines.push({ date, level, message: this.clean(message).slice(0, 4000) });
    else if (this.#lines.length === LOG_LINES)
      this.#lines.push({ date, level: 'warn', message: `Only the first ${LOG_LINES} lines are kept.` });
  }

  /** Calls must not overlap. */
  async flush(): Promise<void> {
    const lines = this.#lines.slice(this.#linesWritten);
    if (lines.length === 0) return;
    await this.#executions.logs.put(this.#runId, this.#linesWritten, lines, this.#clock.now());
    this.#linesWritten += lines.length;
  }

  /** Calls must not overlap. */
  async setAside(rows: Iterable<BadRow> | AsyncIterable<BadRow>): Promise<void> {
    let chunk: BadRow[] = [];
    let chunkStart = this.#badLength;
    const store = async (): Promise<void> => {
      if (chunk.length > 0)
        await this.#executions.badRows.put(this.#runId, this.execution.badRowsKept, chunk, this.#clock.now());
      this.execution.badRowsKept += chunk.length;
      [chunk, chunkStart] = [[], this.#badLength];
    };
    for await (const { file, line, column, reason, text } of rows) {
      if (this.execution.badRowsKept + chunk.length >= BAD_ROWS.count || this.#badLength >= BAD_ROWS.length) {
        this.log('warn', `Only the first ${this.execution.badRowsKept + chunk.length} bad rows are kept.`);
        break;
      }
      const row = {
        file: file && this.clean(file),
        line,
        column,
        reason: this.clean(reason),
        text: text.slice(0, TEXT_LENGTH),
      };
      chunk.push(row);
      this.#badLength += row.reason.length + row.text.length;
      if (chunk.length >= CHUNK.count || this.#badLength - chunkStart >= CHUNK.length) await store();
    }
    await store();
  }

  /** What its history document is to say. */
  summary(): Partial<RunRecord> {
    const { rowsRead, validation, sources, targets, ...fields } = this.findings;
    const checks = Object.entries(validation).map(([name, { passed, detail }]) => [
      name,
      { passed, detail: this.clean(detail) },
    ]);
    return {
      ...fields,
      ...(sources && { sources: sources.slice(0, DATASETS) }),
      ...(targets && { targets: targets.slice(0, DATASETS) }),
      validation: Object.fromEntries(checks) as typeof validation,
      execution: { ...this.execution, rowsRead },
    };
  }
}
