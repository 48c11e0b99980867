/** Each series' labels, as written between the braces, with the thing that it measures. */
export type Rows<T> = [labels: string, item: T][];

const ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '\n': '\\n' };
/** Short enough for a piece to be collected young, once it has been sent. */
const PIECE_LENGTH = 64 * 1024;

export function label(name: string, value: string): string {
  return `${name}="${value.replace(/[\\"\n]/g, (character) => ESCAPES[character]!)}"`;
}

/**
 * One family in Prometheus's text, written directly: a large cluster has over 100,000 series, too many for prom-client.
 * A name that ends in `_total` is a counter; any other is a gauge. A series whose value is unknown is left out.
 */
export function* family<T>(
  name: string,
  help: string,
  rows: Rows<T>,
  valueOf: (item: T) => number | null,
): Generator<string> {
  if (rows.length === 0) return;
  const start = `${name}{`;
  let text = `# HELP ${name} ${help}\n# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n`;
  for (const [labels, item] of rows) {
    const value = valueOf(item);
    if (value !== null) text += `${start}${labels}} ${value}\n`;
    if (text.length < PIECE_LENGTH) continue;
    yield text;
    text = '';
  }
  yield text;
}
