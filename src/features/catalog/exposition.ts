/** Each series' `labelText`, and the thing that it measures. Two lists, to spare a pair for each of 30,000. */
export class Rows<T> {
  readonly labels: string[] = [];
  readonly items: T[] = [];

  add(labels: string, item: T): void {
    this.labels.push(labels);
    this.items.push(item);
  }
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '\n': '\\n' };
/** Few enough for a piece to be collected young, once it has been sent. */
const PIECE_LINES = 800;

export function label(name: string, value: string): string {
  return `${name}="${value.replace(/[\\"\n]/g, (character) => ESCAPES[character]!)}"`;
}

/** What stands between the opening brace and the value. Joined, as that gives one flat string for several families to copy. */
export function labelText(...parts: string[]): string {
  return [parts.join(','), '} '].join('');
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
  const { labels, items } = rows;
  if (items.length === 0) return;
  yield `# HELP ${name} ${help}\n# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n`;
  for (let at = 0; at < items.length; at += PIECE_LINES) {
    const lines: string[] = [];
    for (let index = at; index < Math.min(at + PIECE_LINES, items.length); index++) {
      const value = valueOf(items[index]!);
      if (value !== null) lines.push(labels[index]! + value);
    }
    if (lines.length > 0) yield `${name}{${lines.join(`\n${name}{`)}\n`;
  }
}
