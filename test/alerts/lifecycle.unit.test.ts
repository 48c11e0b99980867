import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { AlertRuleSpec } from '../../src/contract/alerts/rule.ts';
import type { Findings, Verdict } from '../../src/features/alerts/conditions/index.ts';
import { planAlerts } from '../../src/features/alerts/plan.ts';
import type { AlertRecord } from '../../src/features/alerts/record.ts';

const subject = { topic: 'orders', system: 'default' };
const condition = { type: 'consumer-lag', aboveRecords: 1 } as const;

/** One rule and its stored alerts, with a pass every second. */
class Watch {
  alerts: AlertRecord[] = [];
  silenced = false;
  rule: AlertRuleSpec;
  #seconds = 0;

  constructor(fields: Partial<AlertRuleSpec> = {}) {
    this.rule = { name: 'lag', condition, channels: ['ops'], ...fields };
  }

  find(findings: Findings | null) {
    const open = this.alerts.filter(({ state }) => state !== 'RESOLVED');
    const moment = { rule: this.rule, now: new Date(this.#seconds++ * 1000), silenced: () => this.silenced };
    const changes = planAlerts(open, findings, moment);
    for (const { before, after } of changes) {
      this.alerts = [...this.alerts.filter((alert) => alert !== before), ...(after ? [after] : [])];
    }
    return changes;
  }

  see(...verdicts: Verdict['is'][]) {
    for (const is of verdicts) this.find({ readings: [{ subject, verdict: { is, summary: 'Behind.' } }] });
    return this;
  }

  get states() {
    return this.alerts.map(({ state }) => state);
  }

  get told() {
    return this.alerts.flatMap(({ notifications }) =>
      notifications.map(({ channel, event }) => `${channel} ${event}`),
    );
  }
}

describe('an alert', () => {
  it('fires only once its condition has held for the whole time, and leaves no trace otherwise', () => {
    const watch = new Watch({ forSeconds: 2 });
    expect(watch.see('holds', 'holds').states).toEqual(['PENDING']);
    expect(watch.see('clear').alerts).toEqual([]);
    expect(watch.see('holds', 'holds').told).toEqual([]);
    expect(watch.see('holds').told).toEqual(['ops fired']);
  });

  it('rides out a short recovery when told to', () => {
    const watch = new Watch({ clearAfterSeconds: 2 });
    expect(watch.see('holds', 'clear', 'clear', 'holds', 'clear', 'unknown', 'clear', 'clear').told).toEqual([
      'ops fired',
    ]);
    expect(watch.see('clear').told).toEqual(['ops fired', 'ops resolved']);
  });

  it('is kept going, but not started, by a verdict that lingers', () => {
    expect(new Watch().see('lingers').states).toEqual([]);
    expect(new Watch().see('holds', 'lingers').states).toEqual(['FIRING']);
  });

  it('causes no write while nothing changes', () => {
    const watch = new Watch().see('holds');
    expect(watch.find({ readings: [{ subject, verdict: { is: 'holds', summary: 'Behind.' } }] })).toEqual([]);
    expect(watch.see('unknown').find(null)).toEqual([]);
  });

  it('is withdrawn when its subject is gone, but not when its system is only unread', () => {
    const watch = new Watch().see('holds');
    watch.find({ readings: [], unreadSystems: ['default'] });
    watch.find(null);
    expect(watch.alerts).toMatchObject([{ state: 'FIRING', unknownSince: new Date(1000) }]);
    watch.find({ readings: [], unreadSystems: ['other'] });
    expect(watch.alerts).toMatchObject([{ state: 'RESOLVED', resolution: 'withdrawn' }]);
  });

  it('survives an edit of its rule, with the labels that it fired with, and reaches an added channel', () => {
    const watch = new Watch({ labels: { team: 'a' } }).see('holds');
    watch.rule = { ...watch.rule, severity: 'critical', labels: { team: 'b' }, channels: ['new'] };
    expect(watch.see('holds').alerts).toMatchObject([{ severity: 'warning', labels: [['team', 'a']] }]);
    expect(watch.see('clear').told).toEqual(['ops fired', 'new fired', 'ops resolved', 'new resolved']);
  });

  it('is told after its silence if it still fires, and never if it cleared meanwhile', () => {
    const watch = new Watch();
    watch.silenced = true;
    expect(watch.see('holds', 'clear', 'holds').told).toEqual([]);
    watch.silenced = false;
    expect(watch.see('holds').told).toEqual(['ops fired']);
    watch.silenced = true;
    expect(watch.see('clear').told).toEqual(['ops fired', 'ops resolved']);
  });

  it('is told as fired and resolved in turn, and is never moved by an unknown, whatever happens', () => {
    const step = fc.tuple(
      fc.constantFrom<Verdict['is']>('holds', 'lingers', 'clear', 'unknown'),
      fc.boolean(),
    );
    const property = fc.property(
      fc.array(step, { maxLength: 60 }),
      fc.nat(3),
      fc.nat(3),
      (steps, wait, hold) => {
        const watch = new Watch({ forSeconds: wait, clearAfterSeconds: hold });
        for (const [verdict, silenced] of steps) {
          const before = [watch.states, watch.told];
          watch.silenced = silenced;
          watch.see(verdict);
          if (verdict === 'unknown') expect([watch.states, watch.told]).toEqual(before);
          expect(watch.states.filter((state) => state !== 'RESOLVED').length).toBeLessThan(2);
        }
        watch.find({ readings: [] });
        expect(watch.told.map((line) => `${line};`).join('')).toMatch(/^(ops fired;ops resolved;)*$/);
      },
    );
    fc.assert(property, { seed: 5, numRuns: 200 });
  });
});
