export interface FlinkJob {
  jid: string;
  name: string;
  /** INITIALIZING, CREATED, RUNNING, FAILING, FAILED, CANCELLING, CANCELED, FINISHED, RESTARTING, SUSPENDED or RECONCILING. */
  state: string;
  'start-time': number;
  duration: number;
  tasks: { total: number; running: number; finished: number };
}

export interface FlinkFailure {
  timestamp: number;
  stacktrace: string;
}

export interface Submission {
  /** The jar's own Main-Class unless given. */
  entryClass?: string;
  programArgsList: string[];
  flinkConfiguration?: Record<string, string>;
}

export interface Launch extends Submission {
  /** 32 hex digits. Flink refuses an id that it knows, so a request that is sent twice starts one job. */
  jobId: string;
  savepointPath?: string;
  allowNonRestoredState?: boolean;
  claimMode?: 'CLAIM';
}
