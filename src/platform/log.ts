import { destination, pino, type DestinationStream, type Logger } from 'pino';
import { HeddleError, messageOf } from './errors.ts';

export type { Logger };

/** Libraries hang requests and credentials on their errors, so only the text is logged. */
function describeError(error: unknown): { message: string; stack?: string } {
  const expected = error instanceof HeddleError || !(error instanceof Error);
  return { message: messageOf(error), ...(!expected && { stack: error.stack }) };
}

/** One JSON object a line, on stderr unless told otherwise. Pass an error as `err`. */
export function createLog(level: string, stream: DestinationStream = destination(2)): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
    },
    stream,
  );
}
