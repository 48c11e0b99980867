import { once } from 'node:events';
import type { Page } from '../../contract/list.ts';
import type { OutputStream, Terminal } from '../terminal.ts';
import { serialise, type DataFormat } from './serialise.ts';
import { render, toned, type Line } from './text.ts';

/** Everything that a command prints goes through here: data to stdout, all else to stderr. */
export class Printer {
  readonly format: DataFormat | undefined;
  readonly #terminal: Terminal;

  constructor(terminal: Terminal, format: DataFormat | undefined) {
    this.#terminal = terminal;
    this.format = format;
  }

  /** The outcome of a command: `data` with -o, else `lines`. With no lines, `whenEmpty` goes to stderr. */
  result(data: unknown, lines: Line[], whenEmpty?: string): void {
    if (this.format) this.serialised(serialise(data, this.format));
    else if (lines.length > 0) this.#write(this.#terminal.stdout, lines);
    else if (whenEmpty) this.note(whenEmpty);
  }

  /** The early part of an outcome that takes a while. With -o it is left out: `result` gives it all. */
  lines(lines: Line[]): void {
    if (!this.format) this.#write(this.#terminal.stdout, lines);
  }

  /** A list, with a note if it is empty or was cut short. */
  page(page: Page<unknown>, lines: Line[], things: string): void {
    const { items, total } = page;
    this.result(page, lines, `No ${things} found.`);
    if (items.length < total) this.note(`These are ${items.length} of ${total}. Raise --limit for more.`);
  }

  /** One item of a stream: a line of JSON or a YAML document with -o. It waits for a slow reader. */
  async item(data: unknown, ...lines: Line[]): Promise<void> {
    const { stdout } = this.#terminal;
    if (this.format === 'yaml') this.serialised(`---\n${serialise(data, 'yaml')}`);
    else this.#write(stdout, this.format === 'json' ? [JSON.stringify(data)] : lines);
    if (stdout.writableNeedDrain) await once(stdout, 'drain');
  }

  /** Text that is harmless already, such as that of `serialise`. */
  serialised(text: string): void {
    this.#terminal.stdout.write(text);
  }

  /** Progress, previews, warnings and errors. */
  note(...lines: Line[]): void {
    this.#write(this.#terminal.stderr, lines);
  }

  /** Prints nothing without a text. */
  warn(text: string | null | undefined): void {
    if (text) this.note([toned('yellow', 'warning: '), text]);
  }

  #write(stream: OutputStream, lines: Line[]): void {
    const { NO_COLOR, TERM } = this.#terminal.env;
    const colour = stream.isTTY === true && !NO_COLOR && TERM !== 'dumb';
    stream.write(lines.map((line) => `${render(line, colour)}\n`).join(''));
  }
}

/** The line for one change: "Paused job orders", or in a dry run "Would have paused job orders". */
export function did(what: string, dryRun?: boolean): string {
  return dryRun ? `Would have ${what}` : what.charAt(0).toUpperCase() + what.slice(1);
}
