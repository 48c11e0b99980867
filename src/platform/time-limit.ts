import { createContext, Script } from 'node:vm';

const TIME_LIMIT_SECONDS = 2;

// Making a context takes far longer than checking a row, and a load checks each of its rows.
const CONTEXT = createContext();
const CALL = new Script('work()');

/**
 * Cuts off synchronous work on a user's schema, which would otherwise stop the whole server: the parsers are quadratic
 * in a message's fields, and a `pattern` can take for ever on some values.
 */
export function withinTimeLimit<T>(work: () => T): T {
  try {
    return CALL.runInContext(Object.assign(CONTEXT, { work }), { timeout: TIME_LIMIT_SECONDS * 1000 }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(`it takes over ${TIME_LIMIT_SECONDS} s`);
  }
}
