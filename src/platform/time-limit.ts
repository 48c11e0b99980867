import { runInNewContext } from 'node:vm';

const TIME_LIMIT_SECONDS = 2;

/**
 * Cuts off synchronous work on a user's schema, which would otherwise stop the whole server: the parsers are quadratic
 * in a message's fields, and a `pattern` can take for ever on some values.
 */
export function withinTimeLimit<T>(work: () => T): T {
  try {
    return runInNewContext('work()', { work }, { timeout: TIME_LIMIT_SECONDS * 1000 }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(`it takes over ${TIME_LIMIT_SECONDS} s`);
  }
}
