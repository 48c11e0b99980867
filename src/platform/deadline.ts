import { setMaxListeners } from 'node:events';
import { pipeline, Transform, type Readable } from 'node:stream';

/**
 * Runs `work` with a signal that aborts with `parent` or after `ms`.
 * `AbortSignal.any` would do, but on Node 20 it leaks an entry into a long-lived parent on every call.
 */
export async function withDeadline<T>(
  parent: AbortSignal | undefined,
  ms: number,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  parent?.throwIfAborted();
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const follow = (): void => controller.abort(parent?.reason);
  const timer = setTimeout(() => controller.abort(new Error(`no answer within ${ms / 1000} s`)), ms);
  parent?.addEventListener('abort', follow);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    parent?.removeEventListener('abort', follow);
  }
}

/** Passes a download on, and fails it when `signal` aborts or its sender is silent for `ms`. A slow reader is no fault. */
export function unlessStalled(download: Readable, ms: number, signal?: AbortSignal): Readable {
  const watched = new Transform({
    signal,
    transform(chunk: Buffer, _encoding, done) {
      timer.refresh();
      done(null, chunk);
    },
  });
  const timer: NodeJS.Timeout = setTimeout(() => {
    if (watched.readableLength > 0) timer.refresh();
    else watched.destroy(new Error(`the answer stalled for ${ms / 1000} s`));
  }, ms);
  return pipeline(download, watched, () => clearTimeout(timer));
}
