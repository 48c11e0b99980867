import { isFileToken, type FileValues } from '../../contract/batch/arrival.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Dialect } from './dialect.ts';
import { piecesOf } from './statements.ts';

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:\.(\d+))?)? ?(?:Z|([+-]\d\d)(?::?(\d\d))?)?$/i;
const FIRST = '0001-01-01 00:00:00.000000';
const LAST = '9999-12-31 23:59:59.999999';

/**
 * The microseconds in UTC at or before a time and at or after it, since the databases hold nothing finer and would round a
 * window's seventh digit either way. A time with no zone is UTC.
 */
export function microsecondsAround(time: string): { floor: string; ceiling: string } {
  const [, day, minute = '00:00', second = ':00', fraction = '', hours = '+00', minutes = '00'] =
    TIME.exec(time) ?? [];
  const whole = Date.parse(`${day}T${minute}${second}${hours}:${minutes}`);
  if (!day || Number.isNaN(whole)) throw new HeddleError('invalid', `"${time}" is not a time.`);
  const print = (micros: number): string => {
    const iso = new Date(whole + (micros === 1e6 ? 1000 : 0)).toISOString();
    if (iso < '0001') return iso.startsWith('+') ? LAST : FIRST;
    return `${iso.slice(0, 10)} ${iso.slice(11, 19)}.${String(micros % 1e6).padStart(6, '0')}`;
  };
  const micros = Number(fraction.slice(0, 6).padEnd(6, '0'));
  return { floor: print(micros), ceiling: print(micros + Number(/[1-9]/.test(fraction.slice(6)))) };
}

export interface Times {
  logicalTime: Date;
  file?: FileValues;
  /** Left out if the task has none. An end that is left out is open. */
  window?: { from?: string | null; before?: string };
}

const TOKEN = /\{(logicalTime|windowFrom|windowBefore|folderPath|fileName)\}/g;

function timeOf(token: string, { logicalTime, window }: Times): string {
  if (token === 'logicalTime') return logicalTime.toISOString();
  if (!window) {
    throw new HeddleError('invalid', `The SQL uses {${token}}, but the task has no load window.`, {
      hint: 'Set `incremental` to `{ by: window }`.',
    });
  }
  return token === 'windowFrom' ? (window.from ?? FIRST) : (window.before ?? LAST);
}

function literalOf(token: string, times: Times, dialect: Dialect): string {
  if (!isFileToken(token)) return dialect.timestamp(microsecondsAround(timeOf(token, times)).ceiling);
  if (times.file) return dialect.text(times.file[token]);
  throw new HeddleError('invalid', `The SQL uses {${token}}, which only a run that a trigger starts has.`);
}

/** Turns the tokens into literals, also in dollar quotes and in quotes of their own. Other texts stay as they are. */
export function fillTimes(sql: string, times: Times, dialect: Dialect): string {
  const fill = (text: string): string =>
    text.replace(TOKEN, (_, token: string) => literalOf(token, times, dialect));
  return piecesOf(sql, dialect.syntax)
    .map(({ kind, text }) => {
      if (kind === 'code') return fill(text);
      const [, tag, body] = /^(\$[^$]*\$)([^]*)\1$/.exec(text) ?? [];
      if (tag) return tag + fillTimes(body!, times, dialect) + tag;
      return text.replace(TOKEN, '') === "''" && text !== "''" ? fill(text.slice(1, -1)) : text;
    })
    .join('');
}
