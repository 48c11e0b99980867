import { isNumber } from 'lossless-json';
import type { RecordContent } from '../../contract/schemas/payload.ts';
import { HeddleError } from '../../platform/errors.ts';
import { compareDecimals, isObject, parseDecimal, type Decimal } from '../schemas/index.ts';

const CONDITION = /^\s*(key|value|headers)((?:\.[^=!<>~]*)?)\s*(!=|>=|<=|=|>|<|~)(.*)$/s;

const ORDERS: Record<string, (order: number) => boolean> = {
  '=': (order) => order === 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
};

export type RecordFilter = (record: RecordContent) => boolean;

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** By JSON's syntax, so that the postal code 00501 is not the number 501. */
function numberOf(text: string): Decimal | null {
  return isNumber(text) ? parseDecimal(text) : null;
}

/** Everything at a path. A name may itself hold dots, and an array stands for each of its items unless indexed. */
function valuesAt(value: unknown, path: string[]): unknown[] {
  if (Array.isArray(value)) {
    if (!/^\d+$/.test(path[0] ?? '')) return value.flatMap((item) => valuesAt(item, path));
    const index = Number(path[0]);
    return index < value.length ? valuesAt(value[index], path.slice(1)) : [];
  }
  if (path.length === 0) return [value];
  if (!isObject(value)) return [];
  return path.flatMap((_, index) => {
    const name = path.slice(0, index + 1).join('.');
    return Object.hasOwn(value, name) ? valuesAt(value[name], path.slice(index + 1)) : [];
  });
}

function comparison(operator: string, operand: string): (text: string) => boolean {
  const quoted = /^"(.*)"$/s.exec(operand)?.[1];
  const wanted = quoted ?? operand;
  if (operator === '~') return (text) => text.toLowerCase().includes(wanted.toLowerCase());
  const holds = ORDERS[operator]!;
  const wantedNumber = quoted === undefined ? numberOf(operand) : null;
  if (!wantedNumber) return (text) => holds(Number(text > wanted) - Number(text < wanted));
  return (text) => {
    const number = numberOf(text);
    return number !== null && holds(compareDecimals(number, wantedNumber));
  };
}

function condition(text: string): RecordFilter {
  const match = CONDITION.exec(text);
  if (!match) {
    throw new HeddleError('bad_request', `"${text}" is not a condition.`, {
      hint: 'Start with key, value or headers, as in value.amount>100. The operators are = != > >= < <= and ~.',
    });
  }
  const [, part, dotted = '', operator = '', operand = ''] = match;
  const path = dotted.trim().split('.').slice(1);
  const meets = comparison(operator === '!=' ? '=' : operator, operand.trim());
  const ordered = /[<>]/.test(operator);
  return (record) => {
    const found = valuesAt(record[part as 'key' | 'value' | 'headers'], path);
    const met = found.some((value) => !(ordered && value === null) && meets(textOf(value)));
    return operator === '!=' ? !met : met;
  };
}

function search(q: string): RecordFilter {
  const wanted = [q, JSON.stringify(q).slice(1, -1)].map((text) => text.toLowerCase());
  return ({ key, value, headers }) =>
    [key, value, ...Object.entries(headers).flat()].some((part) => {
      const text = part === null ? '' : textOf(part).toLowerCase();
      return wanted.some((one) => text.includes(one));
    });
}

export function recordFilter({ q, where = [] }: { q?: string; where?: string[] }): RecordFilter {
  const filters = [...where.map(condition), ...(q ? [search(q)] : [])];
  return (record) => filters.every((filter) => filter(record));
}
