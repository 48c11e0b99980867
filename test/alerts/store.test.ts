import { expect, it, onTestFinished } from 'vitest';
import { AlertStore } from '../../src/features/alerts/alert-store.ts';
import type { Verdict } from '../../src/features/alerts/conditions/index.ts';
import { planAlerts } from '../../src/features/alerts/plan.ts';
import { noticeOf } from '../../src/features/alerts/record.ts';
import { openDatabase } from '../../src/platform/mongo.ts';
import { unique } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';

it('lets no late writer repeat an alert or undo a delivery, as when a lease changes hands', async () => {
  const db = openDatabase(`${stack().mongoUrl}/${unique('heddle')}`);
  onTestFinished(() => db.dropDatabase().then(() => db.client.close()));
  const store = new AlertStore(db);
  await store.prepare();
  const rule = { name: 'failed', condition: { type: 'job-failed' as const }, channels: ['ops'] };
  const decide = async (verdict: Verdict) => {
    const readings = [{ subject: { job: 'orders' }, verdict }];
    return planAlerts(await store.open(), { readings }, { rule, now: new Date(), silenced: () => false });
  };
  const twice = async (verdict: Verdict) => {
    const plans = await Promise.all([decide(verdict), decide(verdict)]);
    await Promise.all(plans.map((plan) => store.apply(plan)));
  };

  await twice({ is: 'holds', summary: 'Failed.' });
  const [alert, ...repeats] = await store.open();
  expect(repeats).toEqual([]);

  const late = await decide({ is: 'holds', summary: 'Still failed.' });
  await store.attempted('ops', [noticeOf(alert!, 'fired')], {
    status: 'SENT',
    sentDate: new Date(),
    error: null,
  });
  await store.apply(late);
  await twice({ is: 'clear' });
  expect((await store.find(alert!.id))!.notifications).toMatchObject([
    { event: 'fired', status: 'SENT' },
    { event: 'resolved', status: 'WAITING' },
  ]);
});
