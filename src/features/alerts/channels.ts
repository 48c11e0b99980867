import { randomBytes } from 'node:crypto';
import { ChannelClient } from '../../adapters/notify/index.ts';
import type { Notice } from '../../contract/alerts/alert.ts';
import { alertChannelKind, type AlertChannel, type AlertChannelSpec } from '../../contract/alerts/channel.ts';
import type { ConnectionTest } from '../../contract/connection.ts';
import { MASK } from '../../contract/fields.ts';
import { HeddleError, invalidField, messageOf } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { testConnection } from '../health/index.ts';
import { ClientCache, hostsOf, type Resource, type Resources, type ResourceSet } from '../resources/index.ts';
import type { AlertStore } from './alert-store.ts';
import { ChannelStore } from './channel-store.ts';

const TEST_LIFE_MS = 60_000;

export type Channel = Resource<AlertChannelSpec, undefined>;

async function check({ config: { url, headers = {} } }: AlertChannelSpec): Promise<void> {
  if (!/^https?:\/\/\S+$/i.test(url) || !URL.canParse(url))
    throw invalidField('/config/url', 'must be a URL that starts with http:// or https://');
  for (const [name, value] of Object.entries(headers)) {
    if (/[^\t\x20-\x7e]/.test(value))
      throw invalidField(`/config/headers/${name}`, 'must be one line of ASCII text');
  }
}

function testNotice({ name }: Channel, now: Date): Notice {
  return {
    event: 'fired',
    id: randomBytes(12).toString('hex'),
    rule: 'heddle-test',
    type: 'unreachable',
    severity: 'info',
    subject: {},
    summary: `This is a test of the alert channel ${name}. Nothing is wrong.`,
    description: null,
    value: null,
    startDate: now.toISOString(),
    fireDate: now.toISOString(),
    endDate: new Date(now.getTime() + TEST_LIFE_MS).toISOString(),
    resolution: null,
    labels: {},
  };
}

/** The alert channels, a client for each, and how each is doing. */
export class Channels {
  readonly set: ResourceSet<AlertChannelSpec, AlertChannel, undefined>;
  readonly #platform: Platform;
  readonly #alerts: AlertStore;
  readonly #store: ChannelStore;
  readonly #clients = new ClientCache<ChannelClient>();

  constructor(platform: Platform, resources: Resources, alerts: AlertStore) {
    this.#platform = platform;
    this.#alerts = alerts;
    this.#store = new ChannelStore(platform.db);
    this.set = resources.register<AlertChannelSpec, AlertChannel>({
      kind: alertChannelKind,
      // The URL is a secret and also where the other secrets go, so it is restored before they are.
      prepare(spec, { previous }) {
        const url = spec.config.url === MASK && previous ? previous.spec.config.url : spec.config.url;
        return { spec: { ...spec, config: { ...spec.config, url } }, control: undefined };
      },
      destinations: ({ config }) => hostsOf(config.url),
      check,
      present: (channels) => this.#present(channels),
      changed: ({ name, deleted }) => {
        if (deleted) void this.#clients.drop(name);
      },
      list: { searched: ({ type, host }) => [type, host] },
    });
  }

  clientOf(channel: Channel): ChannelClient {
    return this.#clients.get(channel, () => new ChannelClient(channel.spec, this.#platform.config.publicUrl));
  }

  /** Sends one request and records how it went. Only a change is logged. Throws as `ChannelClient.send` does. */
  async send(channel: Channel, notices: Notice[], signal: AbortSignal): Promise<void> {
    const { clock, log } = this.#platform;
    try {
      await this.clientOf(channel).send(notices, clock.now(), signal);
    } catch (err) {
      if (err instanceof HeddleError && !(await this.#store.record(channel.id, { error: messageOf(err) })))
        log.warn({ err, channel: channel.name }, 'an alert channel is failing');
      throw err;
    }
    if (await this.#store.record(channel.id, { error: null, lastSuccess: clock.now() }))
      log.info({ channel: channel.name }, 'an alert channel is back');
  }

  async test(name: string, signal: AbortSignal): Promise<ConnectionTest> {
    const channel = await this.set.get(name);
    return testConnection({
      delivery: async () => {
        await this.send(channel, [testNotice(channel, this.#platform.clock.now())], signal);
        return 'The channel took a test notification.';
      },
    });
  }

  /** Removes what is stored for deleted channels, and gives up on news that has grown old. */
  async tidy(endedBefore: Date): Promise<void> {
    const channels = await this.set.all();
    await this.#store.keepOnly(channels.map(({ id }) => id));
    await this.#alerts.abandon(
      channels.map(({ name }) => name),
      endedBefore,
    );
  }

  async #present(channels: Channel[]): Promise<AlertChannel[]> {
    const [health, waiting] = await Promise.all([this.#store.all(), this.#alerts.countWaiting()]);
    return channels.map(({ id, name, spec, masked, common }) => ({
      ...masked,
      ...common,
      host: new URL(spec.config.url).host,
      waiting: waiting.get(name) ?? 0,
      lastSuccess: health.get(id)?.lastSuccess?.toISOString() ?? null,
      error: health.get(id)?.error ?? null,
    }));
  }
}
