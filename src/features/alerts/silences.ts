import { randomBytes } from 'node:crypto';
import type { Subject } from '../../contract/alerts/alert.ts';
import { MAX_SILENCE_SECONDS, type NewSilence, type Silence } from '../../contract/alerts/silence.ts';
import { invalidField, notFound } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import type { Handlers } from '../../platform/http/handlers.ts';
import { listPage } from '../../platform/listing.ts';
import { fits } from './patterns.ts';
import type { AlertRecord } from './record.ts';
import type { SilenceRecord, SilenceStore } from './silence-store.ts';

export function isSilenced(alert: Pick<AlertRecord, 'rule' | 'subject'>, active: SilenceRecord[]): boolean {
  return active.some(
    ({ rule, subject }) =>
      fits(alert.rule, rule ?? '*') &&
      Object.entries(subject).every(([field, pattern]) => {
        const name = alert.subject[field as keyof Subject];
        return name !== undefined && fits(name, pattern);
      }),
  );
}

function recordOf(request: NewSilence, createdBy: string, now: Date): SilenceRecord {
  const { rule = null, subject = {}, comment = null, seconds } = request;
  if (rule === null && Object.keys(subject).length === 0)
    throw invalidField('/rule', 'is required unless a subject is given', 'The rule "*" covers every alert.');
  if ((seconds === undefined) === (request.endDate === undefined))
    throw invalidField('/endDate', 'or seconds must be given, and not both');
  const startDate = new Date(request.startDate ?? now);
  // The date-time format lets a leap second through, which a Date cannot hold.
  if (Number.isNaN(startDate.getTime()))
    throw invalidField('/startDate', 'is not a time that Heddle can store');
  const endDate = new Date(request.endDate ?? startDate.getTime() + seconds! * 1000);
  if (!(endDate > startDate && endDate > now))
    throw invalidField('/endDate', 'must be in the future, and after the start');
  if (endDate.getTime() - Math.min(startDate.getTime(), now.getTime()) > MAX_SILENCE_SECONDS * 1000)
    throw invalidField('/endDate', 'must be within a year of now, and of the start');
  return { id: randomBytes(12).toString('hex'), rule, subject, comment, startDate, endDate, createdBy };
}

function viewOf({ startDate, endDate, ...fields }: SilenceRecord, now: Date): Silence {
  const state = endDate <= now ? 'ENDED' : startDate <= now ? 'ACTIVE' : 'SCHEDULED';
  return { ...fields, state, startDate: startDate.toISOString(), endDate: endDate.toISOString() };
}

export function silenceHandlers(store: SilenceStore, { clock }: Platform): Handlers {
  return {
    'silences.list': async ({ query }) => {
      const states = query.state ?? ['ACTIVE', 'SCHEDULED'];
      const views = (await store.all()).map((silence) => viewOf(silence, clock.now()));
      return listPage(
        views.filter(({ state }) => states.includes(state)),
        query,
        {
          sort: '-startDate',
          searched: ({ rule, comment, createdBy, subject }) => [
            rule,
            comment,
            createdBy,
            ...Object.values(subject),
          ],
        },
      );
    },
    'silences.create': async ({ body, caller }) => {
      const now = clock.now();
      const silence = recordOf(body, caller, now);
      await store.add(silence);
      return viewOf(silence, now);
    },
    'silences.delete': async ({ params }) => {
      if (!(await store.end(params.id, clock.now()))) throw notFound('silence', params.id);
    },
  };
}
