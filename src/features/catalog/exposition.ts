/** Each series' labels, as written between the braces, with the thing that it measures. */
export type Rows<T> = [labels: string, item: T][];

const ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '\n': '\\n' };
/** Short enough for the text to be collected young, once it has been copied out. */
const CHUNK_LENGTH = 32 * 1024;

export function label(name: string, value: string): string {
  return `${name}="${value.replace(/[\\"\n]/g, (character) => ESCAPES[character]!)}"`;
}

/** Writes Prometheus's text directly. A large cluster has over 100,000 series, too many to pass through prom-client. */
export class Exposition {
  readonly #chunks: Buffer[] = [];

  /** A name that ends in `_total` is a counter; any other is a gauge. A series whose value is unknown is left out. */
  add<T>(name: string, help: string, rows: Rows<T>, valueOf: (item: T) => number | null): void {
    if (rows.length === 0) return;
    let text = `# HELP ${name} ${help}\n# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n`;
    for (const [labels, item] of rows) {
      const value = valueOf(item);
      if (value !== null) text += `${name}{${labels}} ${value}\n`;
      if (text.length < CHUNK_LENGTH) continue;
      this.#chunks.push(Buffer.from(text));
      text = '';
    }
    this.#chunks.push(Buffer.from(text));
  }

  finish(): Buffer {
    return Buffer.concat(this.#chunks);
  }
}
