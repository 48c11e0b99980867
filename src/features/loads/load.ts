import type { FileValues } from '../../contract/batch/arrival.ts';
import type { BadRow, LogLine } from '../../contract/batch/execution.ts';
import type { Mark } from '../../contract/batch/incremental.ts';
import type { Progress } from '../../contract/batch/instance.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import type { AnyEngineSpec } from '../../contract/engines.ts';
import type { DatasetRef, Run } from '../../contract/history.ts';
import type { SystemSpec } from '../../contract/systems.ts';

/** One attempt at an instance. The task has passed its mapping's schema. */
export interface LoadOrder {
  taskId: string;
  instanceId: string;
  /** The execution's number. A later execution of any task has a higher one. */
  fence: number;
  /** Which of the task's `maxOpen` places the instance holds, from 0. No two live executions of a task share one. */
  slot: number;
  logicalTime: Date;
  /** Given if a trigger made the instance. */
  file?: FileValues;
  /** With secrets in clear, each end's `format` given, and the times filled into `path`, `fileName` and `url`. */
  task: TaskSpec;
  /** Those that the task names. */
  systems: Map<string, SystemSpec>;
  engine: AnyEngineSpec;
}

/**
 * Which rows a load reads. Times are UTC text with seven fractional digits. `memory` is the id of the file of keys that the
 * last success kept; where there is none, every row up to the mark or before `from` counts as loaded.
 */
export type Extent =
  | { by: 'all' }
  /** Past the mark, less `lookBack`. With no mark: everything, NULL cursors included. */
  | { by: 'watermark'; mark: Mark | null; memory: string | null }
  /**
   * From `from` (null: from the very start, NULL cursors included) up to but not including `before`. `lookBack` is already
   * taken off `from`. If `keepFrom` is given, the next window starts there, so the keys from there on are to be kept.
   */
  | { by: 'window'; from: string | null; before: string; memory: string | null; keepFrom: string | null }
  /** The rows that are new or changed, by key. */
  | { by: 'changes'; memory: string | null };

/** What a target commits together with the data. */
export interface Receipt {
  taskId: string;
  instanceId: string;
  fence: number;
  /** The new watermark, if any. */
  mark: string | null;
}

/** What a load has found so far. A count stays null while it is unknown. */
export interface Findings {
  rowsRead: number | null;
  rows: number | null;
  rowsBad: number | null;
  validation: Run['validation'];
  /** What was really read and written, such as a file with its suffix. Left out, the task's own are shown. */
  sources?: DatasetRef[];
  targets?: DatasetRef[];
}

/** Where the next load goes on from. */
export interface Advance {
  mark: Mark | null;
  memory: string | null;
}

/** What a load may ask of its runner. */
export interface LoadContext {
  /** Aborts when the run is canceled, times out or loses its lease. */
  signal: AbortSignal;
  /** An empty folder, which is removed afterwards. */
  scratchDir: string;
  /** Adds a line to the execution's log. Secrets are scrubbed from it. */
  log(level: LogLine['level'], message: string): void;
  /** Cheap enough to call for each chunk. */
  progress(progress: Progress): void;
  /** Merges into the execution's history document, which keeps it even if the load then fails. */
  report(findings: Partial<Findings>): void;
  /** Keeps bad rows with the execution. Past a limit it stops reading them. */
  setAside(rows: Iterable<BadRow> | AsyncIterable<BadRow>): Promise<void>;
  /** Stores a file of keys, and gives its id. */
  remember(path: string): Promise<string>;
  recall(id: string, path: string): Promise<void>;
  /** Call it once, with everything staged and reported, and commit only if it resolves. Gives the receipt to commit. */
  beforeCommit(advance?: Advance): Promise<Receipt>;
}

/** Throws `invalid` for what another attempt cannot cure. Any other failure is retried. */
export interface Load {
  /**
   * Makes sure that no execution of this instance with a lower fence can commit any more, even one that is frozen half way,
   * and gives the receipt if one has. It is called for the order's own instance before `run`, and before that for any other
   * instance of the task whose commit is in doubt.
   */
  settle(instanceId: string): Promise<Receipt | null>;
  /** Resolves once the data and the receipt are committed. If it rejects before `beforeCommit`, nothing is visible. */
  run(extent: Extent): Promise<void>;
  /** Lets go of connections and processes, and removes whatever was staged and not committed. It never rejects. */
  close(): Promise<void>;
}

/** Connects to nothing yet. */
export type OpenLoad = (order: LoadOrder, context: LoadContext) => Load;
