import type { Readable } from 'node:stream';
import { HeddleError, messageOf } from '../../platform/errors.ts';

export interface Entry {
  name: string;
  kind: 'file' | 'folder';
  /** It is a symbolic link to one. */
  link?: true;
}

export interface FileInfo {
  size: number;
  modified: Date;
  /** Differs after a write, even one that keeps the size and the time. */
  version: string;
}

/**
 * Files below a root. A key is names joined by `/`, which the caller has checked; the root's key is empty. Every call has
 * a time-out of its own where a server is asked.
 */
export interface Storage {
  /** For a connection test: says what it finds at the root, or throws. It writes nothing. */
  probe(signal: AbortSignal): Promise<string>;
  /** What is directly in a folder and starts with `prefix`; of each kind, in order. A missing folder is empty. */
  list(folder: string, prefix: string, signal?: AbortSignal): AsyncIterable<Entry>;
  /** Null if there is no such file. */
  stat(key: string, signal?: AbortSignal): Promise<FileInfo | null>;
  /** Null if there is no such file. */
  read(key: string, signal?: AbortSignal): Promise<Readable | null>;
  /** Where files are on this host, their path. */
  pathOf?(key: string): Promise<string>;
  /** Writes a new file durably. It may be seen half written, and a failure may leave a part of it. */
  write(key: string, content: Readable, signal?: AbortSignal): Promise<void>;
  /** Makes a small file, whole or not at all. False if the key is taken. */
  create(key: string, text: string, signal?: AbortSignal): Promise<boolean>;
  /** Throws if it can be told beforehand that `move` would fail. */
  prepareMove?(from: string, to: string): Promise<void>;
  /**
   * Gives a file another key, where it appears whole. False if that is taken and is not to be replaced. Repeating a move
   * that was interrupted, is under way or has finished is harmless: a missing `from` counts as moved.
   */
  move(from: string, to: string, options: { replace: boolean }): Promise<boolean>;
  /** Removes a file, if it is there and, if one is given, still has this version. */
  remove(key: string, version?: string): Promise<void>;
  /** Removes a folder with all that is in it, unfinished uploads included. */
  clear(folder: string): Promise<void>;
  close(): void;
}

export function joinKeys(...keys: string[]): string {
  return keys.filter(Boolean).join('/');
}

/** A path as a key: with no empty or `.` step. */
export function keyOfPath(path: string): string {
  return joinKeys(...path.split('/').filter((name) => name !== '.'));
}

/** Says what could not be done. An error that is meant for users already stays as it is. */
export function storageFailure(
  action: string,
  error: unknown,
  { reason = messageOf(error), hint }: { reason?: string; hint?: string } = {},
): HeddleError {
  if (error instanceof HeddleError) return error;
  return new HeddleError('unavailable', `Cannot ${action}: ${reason}`, { hint, cause: error });
}
