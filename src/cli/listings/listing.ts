import type { Command } from 'commander';
import type { Input, Output } from '../../client/index.ts';
import { MAX_LIMIT, type Page } from '../../contract/list.ts';
import type { Operation } from '../../contract/operation.ts';
import { operations, type OperationId } from '../../contract/operations.ts';
import type { Columns } from '../output/table.ts';
import type { Line } from '../output/text.ts';
import type { Session } from '../session.ts';

export type Query = Record<string, unknown>;
export type ItemOf<Id extends OperationId> = Output<Id> extends Page<infer Item> ? Item : never;

/** A type of thing that `get` lists and `describe` shows. Their flags come from its operations. */
export interface Listing<List extends OperationId = OperationId, Get extends OperationId = OperationId> {
  singular: string;
  plural: string;
  aliases?: string[];
  list: List;
  get?: Get;
  /** The field of an item that `get` takes. */
  key: string;
  /** As written in files, for a resource. */
  kind?: string;
  /** For a list that grows without end. */
  defaultLimit?: number;
  /** The type of thing that a filter names, where the filter is not called after it. */
  flagTypes?: Record<string, string>;
  columns: Columns<ItemOf<List>>;
  /** What to say about one that is deleted. */
  deleteWarning?: (item: Output<Get>) => string | null | undefined;
  /** Replaces the plain list of fields. */
  describe?: (item: Output<Get>, session: Session) => Line[] | Promise<Line[]>;
}

/** A listing whose own types are checked and forgotten, so that all of them fit in one list. */
export type AnyListing = Omit<Listing, 'columns' | 'describe' | 'deleteWarning'> & {
  deleteWarning?: (item: object) => string | null | undefined;
  columns: Columns<object>;
  describe?: (item: object, session: Session) => Line[] | Promise<Line[]>;
};

export function listing<List extends OperationId, Get extends OperationId>(
  given: Listing<List, Get>,
): AnyListing {
  return given as unknown as AnyListing;
}

export function operationOf(id: OperationId): Operation {
  return operations[id];
}

/** A subcommand for one type, under any of its spellings: `job`, `jobs`, `Job`. */
export function typeCommand(parent: Command, type: AnyListing, name = type.singular): Command {
  const spellings = [type.singular, type.plural, ...(type.aliases ?? []), ...(type.kind ? [type.kind] : [])];
  return parent.command(name).aliases([...new Set(spellings)].filter((spelling) => spelling !== name));
}

/** Calls an operation that is chosen at run time. `name` fills the parameter of its path, if it has one. */
export async function callNamed<T>(
  session: Session,
  id: OperationId,
  name: string,
  input: { query?: Query; body?: unknown } = {},
): Promise<T> {
  const [, parameter] = /\{(\w+)\}/.exec(operationOf(id).path) ?? [];
  const params = parameter === undefined ? {} : { [parameter]: name };
  return (await session.call(id, { ...input, params } as Input<OperationId>)) as T;
}

export function wholePage<T>(items: T[]): Page<T> {
  return { items, total: items.length };
}

/** Reads page after page, to the end or to `limit` items. */
export async function allPages<T>(
  readPage: (paging: { limit: number; offset: number }) => Promise<Page<T>>,
  limit = Infinity,
): Promise<Page<T>> {
  const items: T[] = [];
  for (;;) {
    const page = await readPage({ offset: items.length, limit: Math.min(MAX_LIMIT, limit - items.length) });
    items.push(...page.items);
    if (page.items.length === 0 || items.length >= Math.min(page.total, limit))
      return { items, total: page.total };
  }
}
