import type { Session } from '../../adapters/sql/index.ts';
import { qualified, type Dialect, type TableName } from '../databases/index.ts';
import { checksumQuery, formOf, type Selection, type Term } from './checksum.ts';

export interface Side {
  session: Session;
  dialect: Dialect;
}

export interface Pair {
  source: TableName;
  target: TableName;
  origin: string | null;
  /** The source's columns that are not synced. */
  omitted: string[];
}

interface Sum {
  rows: number;
  checksum: string;
}

export interface Comparison {
  source: Sum;
  target: Sum;
  /** The columns that the target lacks. They count as NULL there, since it gets one only with the next changed row. */
  lacking: string[];
}

async function sumOf({ session, dialect }: Side, selection: Selection): Promise<Sum> {
  const [[rows, sum] = []] = await session.select(checksumQuery(dialect, selection));
  return { rows: Number(rows), checksum: BigInt.asUintN(64, BigInt(sum!)).toString(16).padStart(16, '0') };
}

/** A session takes one call at a time, so neither may be left running when the other fails. */
async function both<T>(first: Promise<T>, second: Promise<T>): Promise<[T, T]> {
  await Promise.allSettled([first, second]);
  return [await first, await second];
}

/** Sums a table on both sides at once. Throws `invalid` if one of them cannot read it. */
export async function compare(from: Side, to: Side, pair: Pair, flagged: boolean): Promise<Comparison> {
  const [sent, held] = await both(
    from.dialect.tableColumns(from.session, qualified(from.dialect, pair.source)),
    to.dialect.tableColumns(to.session, qualified(to.dialect, pair.target)),
  );
  const terms: { source: Term[]; target: Term[] } = { source: [], target: [] };
  const lacking: string[] = [];
  for (const source of sent) {
    if (pair.omitted.includes(source.name) || (source.generated && from.dialect.type === 'postgres'))
      continue;
    const target =
      held.find(({ name }) => name === source.name) ??
      held.find(({ name }) => name.toLowerCase() === source.name.toLowerCase());
    if (!target) lacking.push(source.name);
    terms.source.push({ name: source.name, form: formOf(source, source, target ?? source) });
    terms.target.push(target ? { name: target.name, form: formOf(target, source, target) } : null);
  }
  const [source, target] = await both(
    sumOf(from, { table: pair.source, terms: terms.source }),
    sumOf(to, { table: pair.target, terms: terms.target, origin: pair.origin, flagged }),
  );
  return { source, target, lacking };
}
