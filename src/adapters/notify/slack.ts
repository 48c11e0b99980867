import type { Notice } from '../../contract/alerts/alert.ts';
import type { Severity } from '../../contract/alerts/rule.ts';
import type { Format } from './format.ts';

/** A block takes 3,000 characters, and escaping can make five of one. */
const MAX_TEXT = 590;
const MARKS: Record<Severity, string> = { critical: '🔴', warning: '🟠', info: '🔵' };

/** Without these three characters no text can become a mention or a link. */
function escape(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function plain(text: string): { type: 'plain_text'; text: string; emoji: false } {
  const short = text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT).toWellFormed()}…` : text;
  return { type: 'plain_text', text: escape(short), emoji: false };
}

function headline({ event, resolution, severity, rule, summary }: Notice): string {
  if (event === 'fired') return `${MARKS[severity]} Firing (${severity}): ${rule}\n${summary}`;
  const outcome = resolution === 'withdrawn' ? '⚪ No longer watched' : '🟢 Cleared';
  return `${outcome}: ${rule}\nWas: ${summary}`;
}

function blocks(notice: Notice, link: string | undefined): unknown[] {
  const notes = [
    ...(notice.event === 'fired' && notice.description ? [plain(notice.description)] : []),
    ...(link ? [{ type: 'mrkdwn', text: `<${escape(link)}|Open in Heddle>`, verbatim: true }] : []),
  ];
  return [
    { type: 'section', text: plain(headline(notice)) },
    ...(notes.length > 0 ? [{ type: 'context', elements: notes }] : []),
  ];
}

export const slack: Format = {
  batchSize: 10,
  body(notices, occasion) {
    const more = notices.length > 1 ? ` (and ${notices.length - 1} more)` : '';
    return {
      // Shown in push notifications, and wherever blocks are not.
      text: plain(headline(notices[0]!)).text + more,
      mrkdwn: false,
      unfurl_links: false,
      blocks: notices.flatMap((notice) => blocks(notice, occasion.linkTo(notice))),
    };
  },
  reason: (answer) => /^[a-z_]{1,40}$/.exec(answer)?.[0],
};
