import type { AuditEntry } from '../../contract/audit.ts';
import { isChange, type Operation } from '../../contract/operation.ts';
import { operations } from '../../contract/operations.ts';
import type { Change } from '../../contract/resource.ts';
import { AUTH_BASE, type Identity } from '../../contract/sign-in.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Peer, Visit } from '../../platform/http/handlers.ts';
import { isMongoDown, newId } from '../../platform/mongo.ts';
import type { StoredChange } from '../resources/index.ts';

type Input = Awaited<ReturnType<Visit['input']>>;
export type Ending = Pick<AuditEntry, 'outcome' | 'code' | 'reason'>;

const MAX_TEXT = 500;
const MAX_VALUE = 10_000;
const MAX_CHANGES = 500;

/** A field that is not listed is not recorded, so that a new one cannot bring a secret or a record in. */
const RECORDED_FIELDS =
  `action all before comment compatibility days engine entity force from label landingZone
  logicalTime maxRows name names namespace offset onlyFailed owner partition partitions path prune replicationFactor
  reset revision rule seconds service set settings shift status subject system table time to topic`.split(
    /\s+/,
  );

const clip = (text: string, most = MAX_TEXT): string =>
  text.length > most ? `${text.slice(0, most)}…` : text;

/** A long value becomes the start of its text. */
function clipValue(value: unknown): unknown {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  return text.length > MAX_VALUE ? clip(text, MAX_VALUE) : value;
}

function clipChanges(changes: Change[]): Change[] {
  return changes.slice(0, MAX_CHANGES).map(({ op, path, from, to }) => ({
    op,
    path: clip(path),
    from: clipValue(from),
    to: clipValue(to),
  }));
}

export function newEntry(now: Date, by: string, action: string): AuditEntry {
  return {
    id: newId(),
    date: now.toISOString(),
    by,
    via: null,
    tokenId: null,
    address: null,
    action,
    request: null,
    kind: null,
    name: null,
    effect: null,
    outcome: 'SUCCEEDED',
    code: null,
    reason: null,
    count: 1,
    parameters: {},
    changes: [],
  };
}

export function callerEntry(
  now: Date,
  { name, via, token }: Identity,
  peer: Peer,
  action: string,
): AuditEntry {
  return { ...newEntry(now, name, action), via, tokenId: token?.id ?? null, address: clip(peer.address) };
}

/** The query string is left out: that of a sign-in holds a code. */
export function visitEntry(now: Date, visit: Visit): AuditEntry {
  const { identity, peer, id, route, method, path, params, segments } = visit;
  // Connect's paths are /{engine}/connectors/{name}.
  const name = Object.values(params)[0] ?? segments[2];
  return {
    ...callerEntry(now, identity, peer, id ?? (route === AUTH_BASE ? 'sign-in' : route.slice(1))),
    request: clip(`${method} ${path}`),
    name: name === undefined ? null : clip(name),
  };
}

/** Whether it changes something, as far as that shows without its query and body. */
export function mayChange({ id, isPublic, method, segments }: Visit): boolean {
  if (id) return isChange(operations[id]);
  const validates = segments[1] === 'connector-plugins';
  return !isPublic && !['GET', 'HEAD', 'OPTIONS'].includes(method) && !validates;
}

/** Only a field that the operation declares counts: any other would not keep the change from being made. */
export function isDryRun({ id }: Visit, input: Input): boolean {
  const operation: Operation | undefined = id && operations[id];
  return (['query', 'body'] as const).some((part) => {
    const { properties = {} } = (operation?.[part] ?? {}) as { properties?: object };
    return 'dryRun' in properties && (input[part] as { dryRun?: unknown }).dryRun === true;
  });
}

export function parametersOf({ id }: Visit, { query, body }: Input): AuditEntry['parameters'] {
  // Nothing has checked what is sent to a mount.
  if (!id) return {};
  const sent = [query, body] as (Record<string, unknown> | undefined)[];
  const values = RECORDED_FIELDS.map((field) => [field, sent[1]?.[field] ?? sent[0]?.[field]] as const);
  return Object.fromEntries(
    values.filter(([, value]) => value !== undefined).map(([field, value]) => [field, clipValue(value)]),
  );
}

/** The text of a failure may quote a record, so only that of a refusal is kept. */
export function endingOf(error: unknown): Ending {
  if (!(error instanceof HeddleError))
    return { outcome: 'FAILED', code: isMongoDown(error) ? 'unavailable' : 'internal', reason: null };
  const { code, message } = error;
  const refused = code === 'unauthenticated' || code === 'forbidden' || code === 'too_many_requests';
  return refused
    ? { outcome: 'REFUSED', code, reason: clip(message) }
    : { outcome: 'FAILED', code, reason: null };
}

export function withChange(entry: AuditEntry, change: StoredChange): AuditEntry {
  const { kind, name, action: effect, changes, reason } = change;
  const leftOut = changes.length > MAX_CHANGES && `${changes.length - MAX_CHANGES} more changes are left out`;
  return {
    ...entry,
    kind,
    name,
    effect,
    outcome: 'SUCCEEDED',
    reason: [reason, leftOut].filter(Boolean).join('; ') || null,
    parameters: {},
    changes: clipChanges(changes),
  };
}

/** One entry for each resource that a request changed, and one for the request unless those say it all. */
export function endedEntries(begun: AuditEntry, changes: StoredChange[], ending: Ending): AuditEntry[] {
  const entries = changes.map((change) => withChange(begun, change));
  if (entries.length === 0 || ending.outcome !== 'SUCCEEDED') entries.push({ ...begun, ...ending });
  return entries.map((entry, index) => (index === 0 ? entry : { ...entry, id: newId() }));
}
