/** What hides a semicolon or a token. Each is the source of a regular expression that takes an unclosed one to the end. */
export interface Syntax {
  comment: string;
  quoted: string;
  nestedComments: boolean;
}

interface Piece {
  kind: 'blank' | 'quoted' | 'code';
  text: string;
}

function endOfNestedComment(sql: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start + 2;
  for (let depth = 1; depth > 0;) {
    const mark = marks.exec(sql);
    if (!mark) return sql.length;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return marks.lastIndex;
}

/** Cuts SQL into blanks and comments, quoted texts and names, and words, `{tokens}` and signs. Joined, they are the SQL. */
export function piecesOf(sql: string, { comment, quoted, nestedComments }: Syntax): Piece[] {
  const next = new RegExp(
    `(?<blank>\\s+|${comment})|(?<quoted>${quoted})|[\\w\\u0080-\\uffff][\\w$\\u0080-\\uffff]*|\\{\\w+\\}|[^]`,
    'y',
  );
  const pieces: Piece[] = [];
  for (let match; (match = next.exec(sql));) {
    const kind = match.groups!.blank ? 'blank' : match.groups!.quoted ? 'quoted' : 'code';
    if (nestedComments && match[0].startsWith('/*')) next.lastIndex = endOfNestedComment(sql, match.index);
    pieces.push({ kind, text: sql.slice(match.index, next.lastIndex) });
  }
  return pieces;
}

export interface Statement {
  /** Without the semicolon, and the comments before and after it. */
  text: string;
  /** Its first words and signs, in upper case and with one space between them. */
  opening: string;
}

const ROUTINE = /^(CREATE|ALTER) (OR REPLACE |DEFINER = (\S+ ){1,5}?)?(PROCEDURE|FUNCTION|TRIGGER|EVENT) /;

/** How a word changes the depth of BEGIN … END in a routine's body. END IF and its like close what was never counted. */
function blockStep(before = '', word: string, after = ''): number {
  if (before === '.') return 0;
  if (word === 'BEGIN' || (word === 'CASE' && before !== 'END')) return 1;
  return word === 'END' && !['IF', 'LOOP', 'WHILE', 'REPEAT'].includes(after) ? -1 : 0;
}

/** Splits a script at its semicolons, but for those in quotes, comments, brackets and the body of a routine. */
export function statementsOf(sql: string, syntax: Syntax): Statement[] {
  const pieces = piecesOf(sql, syntax);
  const words = pieces.flatMap(({ kind, text }, at) =>
    kind === 'blank' ? [] : { at, word: kind === 'code' ? text.toUpperCase() : "''" },
  );
  const statements: Statement[] = [];
  for (let first = 0, end = 0; first < words.length; first = ++end) {
    const lookahead = words.slice(first, first + 10).map(({ word }) => word);
    const routine = ROUTINE.test(lookahead.join(' '));
    for (let depth = 0; end < words.length && (depth > 0 || words[end]!.word !== ';'); end++) {
      const { word } = words[end]!;
      if (word === '(' || word === ')') depth += word === '(' ? 1 : -1;
      else if (routine) depth += blockStep(words[end - 1]?.word, word, words[end + 1]?.word);
    }
    if (end === first) continue;
    const own = pieces.slice(words[first]!.at, words[end - 1]!.at + 1);
    statements.push({
      text: own.map(({ text }) => text).join(''),
      opening: lookahead.slice(0, end - first).join(' '),
    });
  }
  return statements;
}

/** Whether it starts or ends a transaction. */
export function controlsTransaction({ opening }: Statement): boolean {
  return /^(BEGIN|START TRANSACTION|COMMIT|END|ABORT|ROLLBACK(?!( \w+)? TO ))( |$)/.test(opening);
}
