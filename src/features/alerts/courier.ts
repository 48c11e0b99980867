import { ChannelRefusal } from '../../adapters/notify/index.ts';
import type { Notice } from '../../contract/alerts/alert.ts';
import type { Clock } from '../../platform/clock.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Tenure } from '../../platform/loop.ts';
import type { AlertStore } from './alert-store.ts';
import type { Channel, Channels } from './channels.ts';
import { noticeOf } from './record.ts';

const MAX_BACKOFF_SECONDS = 120;
const MAX_RETRY_AFTER_SECONDS = 3600;
/** A request that is cut off may have arrived, and is sent again. So one under way gets this long to finish. */
const GRACE_MS = 4000;

/**
 * Takes one channel's notifications to it, in order, for as long as this server holds the channel's lease.
 * What is owed is stored with the alerts. Only the pace is kept here, and a new holder starts by trying at once.
 */
export class Courier {
  readonly #name: string;
  readonly #signal: AbortSignal;
  readonly #channels: Channels;
  readonly #alerts: AlertStore;
  readonly #clock: Clock;
  #edition = '';
  #failures = 0;
  #retryAt = 0;
  #repeatAt = 0;
  /** How many notices to send one at a time, to find the one that had a batch refused. */
  #suspects = 0;

  constructor({ key, signal }: Tenure, channels: Channels, alerts: AlertStore, clock: Clock) {
    const late = new AbortController();
    signal.addEventListener('abort', () => setTimeout(() => late.abort(signal.reason), GRACE_MS).unref());
    this.#name = key;
    this.#signal = late.signal;
    this.#channels = channels;
    this.#alerts = alerts;
    this.#clock = clock;
  }

  async pass(signal: AbortSignal): Promise<void> {
    const channel = await this.#channels.set.find(this.#name);
    if (!channel) return;
    const edition = `${channel.id}/${channel.revision}`;
    // An edit may be the repair.
    if (edition !== this.#edition) this.#failures = this.#retryAt = this.#repeatAt = 0;
    this.#edition = edition;
    if (this.#clock.now().getTime() < this.#retryAt) return;
    try {
      await this.#deliver(channel, signal);
      await this.#repeat(channel, signal);
      this.#failures = 0;
    } catch (error) {
      if (!(error instanceof HeddleError)) throw error;
      const asked = error instanceof ChannelRefusal ? error.retryAfterSeconds : 0;
      const backoff = Math.min(2 ** this.#failures++, MAX_BACKOFF_SECONDS);
      this.#retryAt =
        this.#clock.now().getTime() + Math.max(backoff, Math.min(asked, MAX_RETRY_AFTER_SECONDS)) * 1000;
    }
  }

  async #deliver(channel: Channel, signal: AbortSignal): Promise<void> {
    const size = this.#suspects > 0 ? 1 : this.#channels.clientOf(channel).format.batchSize;
    const notices = (await this.#alerts.owing(this.#name, size))
      .flatMap((alert) =>
        alert.notifications
          .filter((entry) => entry.channel === this.#name && entry.status === 'WAITING')
          .map(({ event }) => noticeOf(alert, event)),
      )
      .slice(0, size);
    if (notices.length === 0) return;
    signal.throwIfAborted();
    try {
      await this.#channels.send(channel, notices, this.#signal);
    } catch (error) {
      if (error instanceof HeddleError) await this.#failed(notices, error);
      throw error;
    }
    this.#suspects = Math.max(0, this.#suspects - 1);
    await this.#alerts.attempted(this.#name, notices, {
      status: 'SENT',
      sentDate: this.#clock.now(),
      error: null,
    });
  }

  /** A notice whose content is refused is dropped, since it would block all that follow. */
  #failed(notices: Notice[], error: HeddleError): Promise<void> {
    const badContent = error instanceof ChannelRefusal && error.badContent;
    const dropped = badContent && notices.length === 1;
    if (badContent) this.#suspects = dropped ? Math.max(0, this.#suspects - 1) : notices.length;
    const status = dropped ? 'FAILED' : 'WAITING';
    return this.#alerts.attempted(this.#name, notices, { status, sentDate: null, error: error.message });
  }

  async #repeat(channel: Channel, signal: AbortSignal): Promise<void> {
    const { repeatSeconds, batchSize } = this.#channels.clientOf(channel).format;
    const now = this.#clock.now().getTime();
    if (repeatSeconds === undefined || now < this.#repeatAt) return;
    const notices = (await this.#alerts.knownTo(this.#name)).map((alert) => noticeOf(alert, 'fired'));
    while (notices.length > 0) {
      signal.throwIfAborted();
      await this.#channels.send(channel, notices.splice(0, batchSize), this.#signal);
    }
    this.#repeatAt = now + repeatSeconds * 1000;
  }
}
