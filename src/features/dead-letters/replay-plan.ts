import { sizeOf, type RawRecord } from '../../adapters/kafka/index.ts';
import {
  MAX_REPLAY,
  type Conflict,
  type ReplayItem,
  type ReplayRequest,
} from '../../contract/dead-letters/replay.ts';
import type { Narrowed } from '../../contract/list.ts';
import { pointer } from '../../contract/problem.ts';
import { hasCode, HeddleError, invalid, invalidField } from '../../platform/errors.ts';
import type { Records } from '../records/index.ts';
import type { Outgoing } from './delivery.ts';
import type { Letter, LetterStore } from './letter-store.ts';
import { newerRecords, type RowOf } from './newer-records.ts';
import { otherReaders } from './other-readers.ts';
import { namedLetters, requireAll } from './selection.ts';
import { withRecords } from './shelves.ts';
import { ownHeaders } from './sighting.ts';
import type { LetterSource } from './source.ts';

const MAX_MB = 64;

type Loaded = [Letter, RawRecord];

export interface ReplayPlan {
  /** In the order of their origin. */
  outgoing: Outgoing[];
  skipped: number;
  remaining: number;
  conflicts: Conflict[];
}

export interface PlanParts {
  store: LetterStore;
  records: Records;
  source: LetterSource;
  /** Given for a topic of changes to rows. The newest change of a row does no harm to a reader that gets it twice. */
  rowOf?: RowOf;
}

async function checkTarget({ kafka, topic }: LetterSource, to: string): Promise<void> {
  if (to === topic) throw invalidField('/to', 'is the dead-letter topic itself');
  const { internal } = await kafka.topic(to).catch((error: unknown) => {
    throw hasCode(error, 'not_found') ? invalidField('/to', 'is not a topic', 'Create it first.') : error;
  });
  if (internal) throw invalidField('/to', "is one of Kafka's own topics");
}

/** Stops at MAX_MB. */
async function load(
  { store, source }: PlanParts,
  letters: Letter[],
): Promise<{ loaded: Loaded[]; cut: boolean }> {
  const loaded: Loaded[] = [];
  let bytes = 0;
  for await (const pair of withRecords(store, source, letters)) {
    if (bytes > MAX_MB * 2 ** 20) return { loaded, cut: true };
    bytes += sizeOf(pair[1]);
    loaded.push(pair);
  }
  return { loaded, cut: false };
}

async function choose(
  parts: PlanParts,
  { items, cause }: ReplayRequest,
): Promise<{ loaded: Loaded[]; skipped: number; remaining: number }> {
  const { store, source } = parts;
  if (!items) {
    const open = { shelf: source.shelf, status: ['OPEN' as const], cause };
    const { loaded } = await load(parts, await store.find(open, { limit: MAX_REPLAY }));
    return { loaded, skipped: 0, remaining: Math.max(0, (await store.count(open)) - loaded.length) };
  }
  const letters = await namedLetters(store, source.shelf, items);
  const done = letters.filter(({ status }) => status === 'REPLAYED');
  const { loaded, cut } = await load(
    parts,
    letters.filter(({ status }) => status !== 'REPLAYED'),
  );
  if (cut)
    throw new HeddleError('too_large', `A replay takes at most ${MAX_MB} MB.`, { hint: 'Name fewer items.' });
  requireAll(items, new Set([...done, ...loaded.map(([letter]) => letter)].map(({ id }) => id)));
  return { loaded, skipped: done.length, remaining: 0 };
}

/** Undefined when the item leaves the value as it is. */
async function mendedValue(
  { records, source }: PlanParts,
  [{ value, valueText }, index]: [ReplayItem, number],
  topic: string,
  original: Buffer | null,
): Promise<Buffer | null | undefined> {
  if (value === undefined && valueText === undefined) return undefined;
  const at = pointer(['items', index, valueText === undefined ? 'value' : 'valueText']);
  if (value !== undefined && valueText !== undefined) throw invalidField(at, 'cannot be given with value');
  const input = valueText === undefined ? { value } : { text: valueText };
  return records.encode(source.system, topic, 'value', input, original).catch((error: unknown) => {
    if (!hasCode(error, 'invalid') || !error.errors) throw error;
    throw invalid(error.errors.map(({ path, message }) => ({ path: at + path, message })));
  });
}

/** Only a letter that goes back to its own topic is a repeat there, or can be overtaken. */
async function conflictsOf(
  { source: { kafka, group }, rowOf }: PlanParts,
  loaded: Loaded[],
  to: string | undefined,
  signal: AbortSignal,
): Promise<Conflict[]> {
  const returning = loaded.flatMap(([{ id, origin }, { key, timestamp }]) =>
    origin && (to ?? origin.topic) === origin.topic ? { id, origin, key, timestamp } : [],
  );
  const topics = [...new Set(returning.map(({ origin }) => origin.topic))];
  const conflicts = rowOf ? [] : await otherReaders(kafka, topics, group);
  for (const topic of topics) {
    const keyed = returning.flatMap(({ key, ...rest }) =>
      key && rest.origin.topic === topic ? { key, ...rest } : [],
    );
    conflicts.push(...(await newerRecords(kafka, topic, keyed, signal, rowOf)));
  }
  return conflicts;
}

function byOrigin([{ origin: a }]: Loaded, [{ origin: b }]: Loaded): number {
  if (!a || !b) return Number(!a) - Number(!b);
  return a.topic.localeCompare(b.topic) || a.offset - b.offset;
}

/** What a replay would write, and what speaks against it. It writes nothing. */
export async function planReplay(
  parts: PlanParts,
  request: Narrowed<ReplayRequest>,
  signal: AbortSignal,
): Promise<ReplayPlan> {
  const { to, items = [], only } = request;
  if (to !== undefined) await checkTarget(parts.source, to);
  const { loaded, ...counts } = await choose(parts, request);
  const itemsById = new Map(
    items.map((item, index): [string, [ReplayItem, number]] => [item.id, [item, index]]),
  );
  const outgoing: Outgoing[] = [];
  for (const [{ id, origin }, raw] of loaded.sort(byOrigin)) {
    const topic = to ?? origin?.topic;
    if (topic === undefined)
      throw invalidField('/to', `is required, as ${id} does not say where it came from`);
    if (only && !only.includes(topic))
      throw new HeddleError(
        'forbidden',
        `Writing to the topic "${topic}" needs the editor role in its namespace.`,
      );
    const item = itemsById.get(id);
    const mended = item && (await mendedValue(parts, item, topic, raw.value));
    // It gets a new timestamp: with its old one, retention could remove it before it is read.
    const record = {
      partition: topic === origin?.topic ? origin.partition : undefined,
      key: raw.key,
      value: mended === undefined ? raw.value : mended,
      headers: ownHeaders(raw),
    };
    outgoing.push({ id, topic, record, mended: mended !== undefined });
  }
  return { outgoing, ...counts, conflicts: await conflictsOf(parts, loaded, to, signal) };
}
