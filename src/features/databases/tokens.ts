import { isFileToken, type FileValues } from '../../contract/batch/arrival.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Extent, LoadOrder } from '../loads/index.ts';
import type { Dialect } from './dialect.ts';
import { piecesOf, statementsOf, type Statement } from './statements.ts';
import { FIRST, LAST, microsecondsAround } from './times.ts';

export interface TokenValues {
  logicalTime: Date;
  file?: FileValues;
  /** Left out if the task has none. An end that is left out is open. */
  window?: { from?: string | null; before?: string };
}

const TOKEN = /\{(logicalTime|windowFrom|windowBefore|folderPath|fileName)\}/g;

function timeOf(token: string, { logicalTime, window }: TokenValues): string {
  if (token === 'logicalTime') return logicalTime.toISOString();
  if (!window) {
    throw new HeddleError('invalid', `The SQL uses {${token}}, but the task has no load window.`, {
      hint: 'Set `incremental` to `{ by: window }`.',
    });
  }
  return token === 'windowFrom' ? (window.from ?? FIRST) : (window.before ?? LAST);
}

function literalOf(token: string, values: TokenValues, dialect: Dialect): string {
  if (!isFileToken(token)) return dialect.timestamp(microsecondsAround(timeOf(token, values)).ceiling);
  if (values.file) return dialect.text(values.file[token]);
  throw new HeddleError('invalid', `The SQL uses {${token}}, which only a run that a trigger starts has.`);
}

/** Turns the tokens into literals, also in dollar quotes and in quotes of their own. Other texts stay as they are. */
export function fillTokens(sql: string, values: TokenValues, dialect: Dialect): string {
  const fill = (text: string): string =>
    text.replace(TOKEN, (_, token: string) => literalOf(token, values, dialect));
  return piecesOf(sql, dialect.syntax)
    .map(({ kind, text }) => {
      if (kind === 'code') return fill(text);
      const [, tag, body] = /^(\$[^$]*\$)([^]*)\1$/.exec(text) ?? [];
      if (tag) return tag + fillTokens(body!, values, dialect) + tag;
      return text.replace(TOKEN, '') === "''" && text !== "''" ? fill(text.slice(1, -1)) : text;
    })
    .join('');
}

/** A script's statements, as one load runs them. */
export function statementsToRun(
  sql: string,
  dialect: Dialect,
  { logicalTime, file }: LoadOrder,
  extent?: Extent,
): Statement[] {
  const window = extent?.by === 'window' ? extent : undefined;
  return statementsOf(fillTokens(sql, { logicalTime, file, window }, dialect), dialect.syntax);
}
