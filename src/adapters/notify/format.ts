import type { Notice } from '../../contract/alerts/alert.ts';

export interface Occasion {
  now: Date;
  /** The console's page for a notice, if the console's address is known. */
  linkTo(notice: Notice): string | undefined;
}

/** What one type of channel expects. */
export interface Format {
  /** Appended to the channel's URL. */
  path?: string;
  /** The most notices in one request. */
  batchSize: number;
  /** For a receiver that forgets an alert unless it hears of it again. */
  repeatSeconds?: number;
  body(notices: Notice[], occasion: Occasion): unknown;
  /** The part of a refusal that is safe to show. An arbitrary answer is not, as it may quote the secret URL. */
  reason?(answer: string): string | undefined;
}
