import type { Notice } from '../../contract/alerts/alert.ts';
import type { AlertChannelSpec, ChannelType } from '../../contract/alerts/channel.ts';
import { HeddleError } from '../../platform/errors.ts';
import { HttpPeer } from '../../platform/outbound.ts';
import { alertmanager } from './alertmanager.ts';
import type { Format } from './format.ts';
import { slack } from './slack.ts';
import { webhook } from './webhook.ts';

const FORMATS: Record<ChannelType, Format> = { webhook, slack, alertmanager };
const NOUNS: Record<ChannelType, string> = {
  webhook: 'The webhook',
  slack: 'Slack',
  alertmanager: 'Alertmanager',
};
/** Statuses that fault what was sent. Any other faults the channel, and passes when that is repaired. */
const BAD_CONTENT = new Set([400, 413, 422]);
const MAX_ANSWER_BYTES = 1024 * 1024;

/** The channel answered, and did not take the notices. */
export class ChannelRefusal extends HeddleError {
  /** Sending the same notices again is pointless. */
  readonly badContent: boolean;
  readonly retryAfterSeconds: number;

  constructor(message: string, status: number, retryAfter: unknown) {
    super('unavailable', message);
    this.badContent = BAD_CONTENT.has(status);
    this.retryAfterSeconds = Number(retryAfter) || 0;
  }
}

function pageOf({ subject: { job, task, group, topic, system, pipeline, zone } }: Notice): string {
  if (job !== undefined) return `jobs/${encodeURIComponent(job)}`;
  if (task !== undefined) return `tasks/${encodeURIComponent(task)}`;
  if (pipeline !== undefined) return `pipelines/${encodeURIComponent(pipeline)}`;
  if (zone !== undefined) return 'landing-zones';
  const query = `?system=${encodeURIComponent(system ?? '')}`;
  if (group !== undefined) return `groups/${encodeURIComponent(group)}${query}`;
  return topic === undefined ? 'alerts' : `topics/${encodeURIComponent(topic)}${query}`;
}

export class ChannelClient {
  readonly format: Format;
  readonly #peer: HttpPeer;
  readonly #headers: Record<string, string> | undefined;
  readonly #consoleUrl: string | undefined;

  constructor({ type, config }: AlertChannelSpec, consoleUrl: string | undefined) {
    this.format = FORMATS[type];
    this.#peer = new HttpPeer(NOUNS[type], config);
    this.#headers = config.headers;
    this.#consoleUrl = consoleUrl;
  }

  /** One request, with at most `format.batchSize` notices. Throws `ChannelRefusal`, or `unavailable` without an answer. */
  async send(notices: Notice[], now: Date, signal: AbortSignal): Promise<void> {
    const linkTo = (notice: Notice): string | undefined =>
      this.#consoleUrl && `${this.#consoleUrl}/${pageOf(notice)}`;
    const { status, data, headers } = await this.#peer.send<string>({
      method: 'POST',
      path: this.format.path,
      headers: this.#headers,
      body: this.format.body(notices, { now, linkTo }),
      text: true,
      maxBytes: MAX_ANSWER_BYTES,
      signal,
    });
    if (status >= 200 && status < 300) return;
    const reason = this.format.reason?.(data);
    const message = `${this.#peer.label} answered ${status}${reason ? `: ${reason}` : ''}.`;
    throw new ChannelRefusal(message, status, headers['retry-after']);
  }
}
