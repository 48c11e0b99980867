import type { AuditEntry } from '../../contract/audit.ts';
import { newEntry } from './entry.ts';

/** The most entries a minute for all who are not signed in together, and for each caller who is. */
export const ANONYMOUS_ENTRIES = 30;
const CALLER_ENTRIES = 600;

interface Tally {
  entries: Map<string, AuditEntry>;
  overflow?: AuditEntry;
}

/** Counts every refusal, in a bounded number of entries. */
export class Refusals {
  #minute = '';
  #tallies = new Map<string, Tally>();

  /** Gives the entry to store: this one, or an earlier one of the same minute with a higher count. */
  add(refusal: AuditEntry): AuditEntry {
    const { date, by, via, tokenId, address, request, reason } = refusal;
    const minute = date.slice(0, 16);
    if (minute !== this.#minute) [this.#minute, this.#tallies] = [minute, new Map()];
    const tally: Tally = this.#tallies.get(by) ?? { entries: new Map() };
    this.#tallies.set(by, tally);

    const key = JSON.stringify([tokenId, address, request, reason]);
    const most = via === 'none' ? ANONYMOUS_ENTRIES : CALLER_ENTRIES;
    const same = tally.entries.get(key);
    if (same || tally.entries.size < most) {
      const entry = same ? { ...same, count: same.count + 1 } : refusal;
      tally.entries.set(key, entry);
      return entry;
    }
    tally.overflow = tally.overflow
      ? { ...tally.overflow, count: tally.overflow.count + 1 }
      : {
          ...newEntry(new Date(date), by, 'other'),
          outcome: 'REFUSED',
          reason: `Refusals beyond the first ${most} different ones of this minute.`,
        };
    return tally.overflow;
  }
}
