/** A comment, a string, a quoted name, a run of what a topic's name may hold, or a {placeholder}. */
const TOKEN =
  /--.*|\/\*[^]*?(?:\*\/|$)|'[^']*'?|`(?<quoted>[^`]*)`?|(?<bare>(?:[\w.]|-(?!-))+)|\{[a-z]\w*\}|\S/gi;
const BEFORE_A_TABLE = /^(?:from|join|table)$/i;
const PLAIN_NAME = /^[a-z_]\w*$/i;
const POSITION = /(?:[,:] |\s)?(?:from|at) line (\d+), column (\d+)(?: to line \d+, column \d+)?[:.]?/i;
const MAX_LINE = 400;

/** Every name in the SQL that could be a topic's. */
export function namesIn(sql: string): string[] {
  const names = [...sql.matchAll(TOKEN)].flatMap(({ groups }) => groups!.quoted ?? groups!.bare ?? []);
  return [...new Set(names)].filter((name) => /^[\w.-]{1,249}$/.test(name));
}

/** The {placeholders} outside comments and strings, and the strings that hold one alone. */
export function placeholdersIn(sql: string): string[] {
  return [...new Set(sql.match(TOKEN))].filter((token) => /^'?\{\w+\}'?$/.test(token));
}

/** The user's SQL as Flink is given it, and the way back from Flink's complaints to what the user typed. */
export class SqlText {
  /** With backticks around the topics that need them, and its placeholders filled in. */
  readonly text: string;
  /** Where in `text` a character was added. */
  readonly #added: number[] = [];
  /** With their places in `text`. */
  readonly #names: { name: string; isTable: boolean; start: number; end: number }[] = [];

  /** A literal also replaces a string that holds its placeholder alone, and must be no shorter than that. */
  constructor(sql: string, topics: ReadonlySet<string>, literals: ReadonlyMap<string, string> = new Map()) {
    let previous = '';
    this.text = sql.replace(
      TOKEN,
      (token: string, quoted: string | undefined, bare: string | undefined, at: number) => {
        if (/^(?:--|\/\*)/.test(token)) return token;
        const isTable = BEFORE_A_TABLE.test(previous) || (previous === ',' && !PLAIN_NAME.test(token));
        previous = token;
        const [name, start] = [quoted ?? bare, at + this.#added.length];
        const literal = literals.get(token.replace(/^'(.*)'$/, '$1'));
        if (literal !== undefined) {
          for (let index = token.length; index < literal.length; index++) this.#added.push(start + index);
          return literal;
        }
        if (name !== undefined) this.#names.push({ name, isTable, start, end: start + token.length });
        if (bare === undefined || !isTable || !topics.has(bare) || /^[\d.]+$/.test(bare)) return token;
        this.#added.push(start, start + bare.length + 1);
        return `\`${bare}\``;
      },
    );
  }

  /** Flink's chain of messages as one line, which begins with the position if it has one. */
  explain(messages: string[], reword: (reason: string) => string): string {
    const message = messages.find((each) => POSITION.test(each)) ?? messages.at(-1) ?? 'Flink gave no reason';
    const [, line, column] = POSITION.exec(message) ?? [];
    const innermost = /Invalid (?:function call|input arguments|number of)/.test(messages.join())
      ? messages.at(-1)!
      : '';
    const reason = [
      message.split(/\r?\n\s*Was expecting/)[0]!.replace(POSITION, ' '),
      message.includes(innermost) ? '' : innermost,
    ]
      .join(' ')
      .replace(/^SQL (?:parse|validation) failed\.\s*/, '')
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, MAX_LINE);
    return line
      ? `line ${line}, column ${this.#typedColumn(Number(line), Number(column))}: ${reword(reason)}`
      : reword(reason);
  }

  /** The name of the table that Flink did not find, or that it stumbled over for its dots and dashes. */
  missingTable(messages: string[]): string | undefined {
    const said = messages.join('\n');
    const [, line, column] = POSITION.exec(said) ?? [];
    const at = this.#lineStart(Number(line)) + Number(column) - 1;
    const found = this.#names.find(({ start, end }) => start <= at && at < end);
    const stumbled = said.includes('SQL parse failed') && found?.isTable && /[.-]/.test(found.name);
    return stumbled || /Object '.*' not found/.test(said) ? found?.name : undefined;
  }

  #lineStart(line: number): number {
    const breaks = [...this.text.matchAll(/\r\n?|\n/g)];
    const before = breaks[line - 2];
    return before ? before.index + before[0].length : 0;
  }

  #typedColumn(line: number, column: number): number {
    const start = this.#lineStart(line);
    return column - this.#added.filter((at) => at >= start && at < start + column - 1).length;
  }
}
