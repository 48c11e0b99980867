import type { Alert } from '../../contract/alerts/alert.ts';
import type { AlertRule, AlertRuleSpec } from '../../contract/alerts/rule.ts';
import { notFound } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Loop } from '../../platform/loop.ts';
import { isMongoDown } from '../../platform/mongo.ts';
import type { Resources, ResourceSet } from '../resources/index.ts';
import { AlertStore } from './alert-store.ts';
import { Channels } from './channels.ts';
import { readCondition, sharedReads, type Findings, type Observations } from './conditions/index.ts';
import { Courier } from './courier.ts';
import { end } from './lifecycle.ts';
import { alertMetrics } from './metrics.ts';
import { planAlerts } from './plan.ts';
import { viewOf, type AlertRecord } from './record.ts';
import { alertRules } from './rules.ts';
import { SilenceStore } from './silence-store.ts';
import { isSilenced, silenceHandlers } from './silences.ts';

const EVALUATION = 'alerts';
/** How long after an alert has ended a channel that is down may still be told of it. */
const NEWS_LIFE_MS = 24 * 3_600_000;

/** One loop judges the rules and stores what is owed to the channels. A loop for each channel delivers it. */
export class Alerts {
  readonly #platform: Platform;
  readonly #observations: Observations;
  readonly #store: AlertStore;
  readonly #silences: SilenceStore;
  readonly #channels: Channels;
  readonly #rules: ResourceSet<AlertRuleSpec, AlertRule, undefined>;

  constructor(platform: Platform, resources: Resources, observations: Observations) {
    this.#platform = platform;
    this.#observations = observations;
    this.#store = new AlertStore(platform.db);
    this.#silences = new SilenceStore(platform.db);
    this.#channels = new Channels(platform, resources, this.#store);
    this.#rules = resources.register(alertRules(this.#store, () => platform.loops.wake(EVALUATION)));
  }

  feature(): Feature {
    const channels = this.#channels;
    return {
      prepare: async () => {
        await Promise.all([this.#store.prepare(), this.#silences.prepare()]);
      },
      handlers: {
        'alerts.list': async ({ query }) => {
          const { items, total } = await this.#store.list(query);
          return { items: await this.#views(items), total };
        },
        'alerts.get': async ({ params }) => {
          const alert = await this.#store.find(params.id);
          if (!alert) throw notFound('alert', params.id);
          return (await this.#views([alert]))[0]!;
        },
        'alert-channels.test': ({ params, signal }) => channels.test(params.name, signal),
        ...silenceHandlers(this.#silences, this.#platform),
      },
      loops: this.#loops(),
      metrics: async () =>
        alertMetrics(await this.#store.countOpen(), await channels.set.present(await channels.set.all())),
    };
  }

  #loops(): Loop[] {
    const { config, clock } = this.#platform;
    return [
      { name: EVALUATION, everySeconds: config.pollSeconds, begin: () => (signal) => this.#evaluate(signal) },
      {
        name: 'notify',
        // Slack takes one message a second.
        everySeconds: 1,
        keys: async () => (await this.#channels.set.all()).map(({ name }) => name),
        begin: (tenure) => {
          const courier = new Courier(tenure, this.#channels, this.#store, clock);
          return (signal) => courier.pass(signal);
        },
      },
    ];
  }

  async #evaluate(signal: AbortSignal): Promise<void> {
    const now = this.#platform.clock.now();
    // Alerts are read before what they are judged by: a write based on an older reading then loses to a newer one.
    const open = await this.#store.open();
    const [all, silences] = await Promise.all([this.#rules.all(), this.#silences.activeAt(now)]);
    const rules = all.map(({ masked }) => masked).filter(({ disabled }) => !disabled);
    const observations = sharedReads(this.#observations);
    const silenced = (alert: AlertRecord): boolean => isSilenced(alert, silences);

    for (const rule of rules) {
      const findings = await this.#findings(rule, observations, now);
      signal.throwIfAborted();
      const own = open.filter((alert) => alert.rule === rule.name);
      await this.#store.apply(planAlerts(own, findings, { rule, now, silenced }));
    }
    const orphans = open.filter((alert) => !rules.some(({ name }) => name === alert.rule));
    await this.#store.apply(orphans.map((before) => ({ before, after: end(before, 'withdrawn', now) })));
    await this.#channels.tidy(new Date(now.getTime() - NEWS_LIFE_MS));
  }

  /** Null for a rule that cannot be judged, so that the others still are. */
  async #findings(rule: AlertRuleSpec, observations: Observations, now: Date): Promise<Findings | null> {
    try {
      return await readCondition(rule.condition, observations, now);
    } catch (err) {
      if (isMongoDown(err)) throw err;
      this.#platform.log.error({ err, rule: rule.name }, 'an alert rule could not be evaluated');
      return null;
    }
  }

  async #views(alerts: AlertRecord[]): Promise<Alert[]> {
    const silences = await this.#silences.activeAt(this.#platform.clock.now());
    return alerts.map((alert) => viewOf(alert, alert.state !== 'RESOLVED' && isSilenced(alert, silences)));
  }
}
