import { setTimeout as sleep } from 'node:timers/promises';
import type { HttpEndpoint } from '../../contract/connection.ts';
import { HeddleError } from '../../platform/errors.ts';
import { HttpPeer, type OutboundAnswer, type OutboundRequest } from '../../platform/outbound.ts';
import type * as T from './types.ts';

/** A request that carries a jar or runs its main method. */
const PROGRAM_TIMEOUT_MS = 120_000;
const POLL_MS = 100;

/** Flink answered, and refused. Its trace may quote secrets, and is no part of the message. */
export class FlinkError extends HeddleError {
  readonly status: number;
  readonly trace: string;

  constructor(label: string, { status, data }: Pick<OutboundAnswer<unknown>, 'status' | 'data'>) {
    const { errors } = (data ?? {}) as { errors?: unknown };
    super(status >= 500 ? 'unavailable' : 'upstream_error', `${label} answered ${status}.`);
    this.status = status;
    this.trace = Array.isArray(errors)
      ? errors.join('\n').replace(/\s*End of exception on server side>/, '')
      : '';
  }
}

export function hasEnded({ state }: Pick<T.FlinkJob, 'state'>): boolean {
  return state === 'FINISHED' || state === 'FAILED' || state === 'CANCELED';
}

/** A Flink JobManager's REST API. */
export class FlinkClient {
  readonly #peer: HttpPeer;

  constructor(endpoint: HttpEndpoint) {
    this.#peer = new HttpPeer('Flink', endpoint);
  }

  overview(
    signal?: AbortSignal,
  ): Promise<{ 'flink-version': string; 'slots-total': number; 'slots-available': number }> {
    return this.#ask({ path: '/overview', signal });
  }

  /** What the cluster's config file sets. */
  async settings(signal?: AbortSignal): Promise<Map<string, string>> {
    const entries = await this.#ask<{ key: string; value: string }[]>({ path: '/jobmanager/config', signal });
    return new Map(entries.map(({ key, value }) => [key, value]));
  }

  /** Those that have ended too, for an hour by default. */
  async jobs(signal?: AbortSignal): Promise<T.FlinkJob[]> {
    return (await this.#ask<{ jobs: T.FlinkJob[] }>({ path: '/jobs/overview', signal })).jobs;
  }

  /** Unlike `jobs`, this and what follows come from a copy that Flink keeps for 3 s by default. */
  details(
    id: string,
    signal?: AbortSignal,
  ): Promise<{ state: string; vertices: { id: string; name: string }[] }> {
    return this.#ask({ path: `/jobs/${id}`, signal });
  }

  /** Gives its last state. Its accumulators, which come from the same copy, are then final. */
  async untilEnded(id: string, signal: AbortSignal): Promise<string> {
    for (; ; await sleep(POLL_MS, undefined, { signal })) {
      const details = await this.details(id, signal);
      if (hasEnded(details)) return details.state;
    }
  }

  /** The latest three, newest first. */
  async failures(id: string, signal?: AbortSignal): Promise<T.FlinkFailure[]> {
    const request = { path: `/jobs/${id}/exceptions`, query: { maxExceptions: 3 }, signal };
    return (await this.#ask<{ exceptionHistory: { entries: T.FlinkFailure[] } }>(request)).exceptionHistory
      .entries;
  }

  /** The newest that is complete. */
  async checkpoint(id: string, signal?: AbortSignal): Promise<{ time: number; path: string } | null> {
    type Answer = { latest: { completed: { latest_ack_timestamp: number; external_path: string } | null } };
    const answer = await this.#ask<Answer>({ path: `/jobs/${id}/checkpoints`, signal }).catch(ifRefused(404));
    const completed = answer?.latest.completed;
    return completed ? { time: completed.latest_ack_timestamp, path: completed.external_path } : null;
  }

  /** By name, as text, summed over the subtasks. */
  async accumulators(id: string, signal?: AbortSignal): Promise<Map<string, string>> {
    type Answer = { 'user-task-accumulators': { name: string; value: string }[] };
    const answer = await this.#ask<Answer>({ path: `/jobs/${id}/accumulators`, signal });
    return new Map(answer['user-task-accumulators'].map(({ name, value }) => [name, value]));
  }

  /** Without `names` it lists them, with no sums. Flink answers from its last fetch, so the first answer is empty. */
  metrics(
    id: string,
    vertex: string,
    names: string[],
    signal?: AbortSignal,
  ): Promise<{ id: string; sum?: number }[]> {
    const get = names.length > 0 ? `?agg=sum&get=${names.map(encodeURIComponent).join()}` : '';
    return this.#ask({ path: `/jobs/${id}/vertices/${vertex}/subtasks/metrics${get}`, signal });
  }

  async jars(signal?: AbortSignal): Promise<{ id: string; name: string }[]> {
    return (await this.#ask<{ files: { id: string; name: string }[] }>({ path: '/jars', signal })).files;
  }

  /** Gives the jar's id. */
  async upload(name: string, content: Uint8Array<ArrayBuffer>, signal?: AbortSignal): Promise<string> {
    const body = new FormData();
    body.append('jarfile', new Blob([content]), name);
    const { filename } = await this.#program<{ filename: string }>('/jars/upload', body, signal);
    return filename.split(/[\\/]/).at(-1)!;
  }

  /** Runs the jar's main method up to where it would start its job, and gives that job's name. */
  async plan(jar: string, submission: T.Submission, signal?: AbortSignal): Promise<string> {
    return (await this.#program<{ plan: { name: string } }>(`/jars/${jar}/plan`, submission, signal)).plan
      .name;
  }

  /** False if Flink has a job of that id already. */
  async run(jar: string, launch: T.Launch, signal?: AbortSignal): Promise<boolean> {
    try {
      await this.#program(`/jars/${jar}/run`, launch, signal);
      return true;
    } catch (error) {
      if (error instanceof FlinkError && error.trace.includes('DuplicateJobSubmissionException'))
        return false;
      throw error;
    }
  }

  /** Takes a savepoint, commits the job's output up to it, and ends the job. False if that failed. */
  async stop(id: string, targetDirectory: string, signal: AbortSignal): Promise<boolean> {
    const request = {
      method: 'POST',
      path: `/jobs/${id}/stop`,
      body: { targetDirectory, drain: false },
      signal,
    };
    const { 'request-id': trigger } = await this.#ask<{ 'request-id': string }>(request);
    for (; ; await sleep(POLL_MS, undefined, { signal })) {
      const path = `/jobs/${id}/savepoints/${trigger}`;
      const { operation } = await this.#ask<{ operation?: { location?: string } | null }>({ path, signal });
      if (operation) return operation.location !== undefined;
    }
  }

  /** Succeeds if the job has ended already. */
  async cancel(id: string, signal?: AbortSignal): Promise<void> {
    await this.#ask({ method: 'PATCH', path: `/jobs/${id}?mode=cancel`, body: {}, signal }).catch(
      ifRefused(404, 409),
    );
  }

  #program<A>(path: string, body: unknown, signal: AbortSignal | undefined): Promise<A> {
    return this.#ask({ method: 'POST', path, body, timeoutMs: PROGRAM_TIMEOUT_MS, signal });
  }

  async #ask<A>(request: OutboundRequest): Promise<A> {
    const answer = await this.#peer.send<A>(request);
    if (answer.status >= 300) throw new FlinkError(this.#peer.label, answer);
    if (typeof answer.data === 'object' && answer.data !== null) return answer.data;
    throw new HeddleError('unavailable', `${this.#peer.label} did not answer with JSON.`, {
      hint: "Check that the engine's URL is that of Flink's REST API.",
    });
  }
}

/** For `catch`: passes over Flink's refusal, with one of these statuses or else with any, and throws anything else. */
export function ifRefused(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    const isExpected =
      error instanceof FlinkError && (statuses.length === 0 || statuses.includes(error.status));
    if (!isExpected) throw error;
  };
}
