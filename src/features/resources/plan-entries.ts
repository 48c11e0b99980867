import pLimit from 'p-limit';
import { pointerKeys, type FieldError } from '../../contract/problem.ts';
import type { CommonSpec } from '../../contract/resource.ts';
import { HeddleError, invalid, invalidField } from '../../platform/errors.ts';
import type { Lookup } from './kind-rules.ts';
import { lookupAfter, type Given } from './lookup.ts';
import { maskFlows } from './made-secrets.ts';
import { keyOf } from './made.ts';
import { makeDocument, type Maker } from './making.ts';
import type { Neighbours, Planned, ResourceSet, WriteOptions } from './resource-set.ts';

const CHECKS_AT_ONCE = 4;

export interface Entry {
  /** Where it is in the request. For a dependent, where its cause is. */
  path: string;
  set: ResourceSet;
  document: CommonSpec;
  options: WriteOptions;
  plan?: Planned<CommonSpec, unknown>;
}

export type PlannedEntry = Required<Entry>;

export const keyOfEntry = ({ set, document }: Entry): string => keyOf(set.rules.kind, document.name);

export const below = (prefix: string, errors: FieldError[]): FieldError[] =>
  errors.map(({ path, message }) => ({ path: prefix + path, message }));

function faultsOf({ path, set, document, options }: Entry, error: HeddleError): FieldError[] {
  const errors = error.errors ?? [{ path: '', message: error.message }];
  if (!options.remake) return below(path, errors);
  return errors.map((fault) => {
    const field = fault.path && `${pointerKeys(fault.path).join('.')}: `;
    return {
      path,
      message: `would break the ${set.rules.kind.noun} "${document.name}": ${field}${fault.message}`,
    };
  });
}

function refusalOf(
  { path, set, document, options }: Entry,
  { message, hint, errors }: HeddleError,
): HeddleError {
  const subject = `The ${set.rules.kind.noun} "${document.name}" ${options.remake ? 'would change too, and ' : ''}is refused.`;
  const faults = errors && !options.remake ? below(path, errors) : [{ path, message }];
  return new HeddleError('forbidden', `${subject} ${message}`, { hint, errors: faults });
}

/**
 * Lets the checks of one resource see the others whole, though their documents are short. One may look up another,
 * so those that fail are tried again while any succeeds. What still fails says why when it is planned.
 */
async function renderAhead(entries: Entry[], given: Given, lookup: Lookup, makers: Maker[]): Promise<void> {
  let waiting = entries.filter(
    ({ set, document, plan }) => !plan && makers.some((maker) => maker.applies(set.rules.kind, document)),
  );
  for (let before = Infinity; waiting.length < before;) {
    before = waiting.length;
    const failed: Entry[] = [];
    for (const entry of waiting) {
      const { set, document } = entry;
      const { kind } = set.rules;
      try {
        const previous = await set.find(document.name);
        const making = await makeDocument(
          document,
          { ...lookup, previous },
          { kind, makers, view: ({ masked }) => masked },
        );
        given.get(kind)!.set(document.name, maskFlows(making, making.document, making.document));
      } catch (error) {
        if (!(error instanceof HeddleError)) throw error;
        failed.push(entry);
      }
    }
    waiting = failed;
  }
}

/** Plans kind by kind, each seeing the specs planned before it. Throws `invalid` for the first kind with a fault. */
export async function planEntries(
  sets: ResourceSet[],
  entries: Entry[],
  leaving: Set<string>,
  stored: Neighbours,
): Promise<PlannedEntry[]> {
  const planned = new Map<string, PlannedEntry>();
  const claims = new Set<string>();
  const hints = new Set<string>();
  const errors: FieldError[] = [];
  const given: Given = new Map(sets.map(({ rules }) => [rules.kind, new Map<string, CommonSpec>()]));
  for (const { set, document, plan } of entries)
    given.get(set.rules.kind)!.set(document.name, plan?.masked ?? document);
  const after = (): Lookup =>
    lookupAfter(
      stored,
      given,
      (kind, name) => leaving.has(keyOf(kind, name)),
      (kind, name) => planned.get(keyOf(kind, name))?.plan,
    );
  await renderAhead(entries, given, after(), stored.makers);

  const lookup = after();
  const planOne = async (entry: Entry): Promise<PlannedEntry[]> => {
    try {
      const plan = entry.plan ?? (await entry.set.plan(entry.document, { ...entry.options, lookup }));
      const claim = entry.set.rules.claim?.(plan.spec);
      if (claim && claims.has(claim))
        throw invalidField('/name', `another resource in the request has ${claim}`);
      if (claim) claims.add(claim);
      return [{ ...entry, plan }];
    } catch (error) {
      if (!(error instanceof HeddleError) || error.code === 'unavailable') throw error;
      if (error.code === 'forbidden' && stored.guard()) throw refusalOf(entry, error);
      if (error.hint) hints.add(error.hint);
      errors.push(...faultsOf(entry, error));
      return [];
    }
  };

  for (const set of sets) {
    const results = await pLimit(CHECKS_AT_ONCE).map(
      entries.filter((entry) => entry.set === set),
      planOne,
    );
    errors.sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }));
    if (errors.length > 0) throw invalid(errors, [...hints].join(' ') || undefined);
    for (const entry of results.flat()) planned.set(keyOfEntry(entry), entry);
  }
  return [...planned.values()];
}
