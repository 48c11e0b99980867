const MAX_LINE = 500;
const MAX_TRACE = 16_000;

const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

/** The innermost cause of a Java stack trace, on one line and without the exception's package. */
export function rootCause(trace: string): string {
  const start = trace.lastIndexOf('\nCaused by: ');
  const cause = trace.slice(start < 0 ? 0 : start + '\nCaused by: '.length);
  const [message = ''] = cause.split(/\n\t+(?:at |\.\.\. \d+ more|Suppressed: )/, 1);
  const line = message
    .slice(0, MAX_LINE * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return cut(line.replace(/^(?:[a-z_$][\w$]*\.)+(?=[A-Z])/, ''), MAX_LINE);
}

/** Keeps the start and the end, where the root cause is. */
export function shortenTrace(trace: string): string {
  if (trace.length <= MAX_TRACE) return trace;
  const half = MAX_TRACE / 2;
  return `${trace.slice(0, half)}\n… ${trace.length - MAX_TRACE} characters left out …\n${trace.slice(-half)}`.toWellFormed();
}
