import { HeddleError, messageOf } from '../../platform/errors.ts';
import { isMongoDown } from '../../platform/mongo.ts';

const POLLS_AFTER_SUCCESS = 12;
const POLLS_AFTER_FAILURE = 2;

/** A failure as a pipeline shows it. That of MongoDB is thrown on, since nothing can be stored then. */
export function explain(error: unknown): string {
  if (isMongoDown(error)) throw error;
  return [messageOf(error), error instanceof HeddleError && error.hint].filter(Boolean).join(' ');
}

/** Work on the databases, which is not done in every pass. Its failure holds up nothing else, such as a pause. */
export class Chore {
  /** Of the last attempt. */
  error: string | null = null;
  readonly #pollMs: number;
  #occasion: string | undefined;
  #due = 0;

  constructor(pollSeconds: number) {
    this.#pollMs = pollSeconds * 1000;
  }

  /** Runs the work if it is time, or at once for an occasion that is new. */
  async run(occasion: string | undefined, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    if ((occasion ?? this.#occasion) === this.#occasion && performance.now() < this.#due) return;
    this.#occasion = occasion;
    try {
      await work();
      this.error = null;
    } catch (failure) {
      signal.throwIfAborted();
      this.error = explain(failure);
    }
    this.#due = performance.now() + this.#pollMs * (this.error ? POLLS_AFTER_FAILURE : POLLS_AFTER_SUCCESS);
  }
}
