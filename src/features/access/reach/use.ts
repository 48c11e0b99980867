import type { ResourceKind } from '../../../contract/resource.ts';
import type { Granted } from '../../../contract/rights.ts';

export interface DatabaseAddress {
  type: 'postgres' | 'mysql';
  host: string;
  port: number;
  /** Undefined for the whole server. */
  database: string | undefined;
}

export type Target =
  | { type: 'topic' | 'topics-from'; system: string; name: string }
  /** The data in a system, as opposed to its spec. */
  | { type: 'system'; name: string }
  | { type: 'database'; address: DatabaseAddress }
  | { type: 'resource'; kind: ResourceKind; name: string }
  /** `what` completes "For …, this needs". */
  | { type: 'unknown'; what: string };

/** Something that a spec would touch on its author's behalf, and what the author needs for that. */
export type Use = Target & { permission: Granted; path: string };

export const reading = (path: string, target: Target): Use => ({ ...target, path, permission: 'records' });
export const writing = (path: string, target: Target): Use => ({ ...target, path, permission: 'edit' });
export const readingAndWriting = (path: string, target: Target): Use[] => [
  writing(path, target),
  reading(path, target),
];

/** What cannot be told may be anything. */
export const anything = (path: string, what: string): Use[] =>
  readingAndWriting(path, { type: 'unknown', what });
