import { describe, expect, it } from 'vitest';
import { slack } from '../../src/adapters/notify/slack.ts';
import type { Notice } from '../../src/contract/alerts/alert.ts';

interface Message {
  text: string;
  mrkdwn: boolean;
  blocks: { text?: { type: string; text: string }; elements?: { type: string; text: string }[] }[];
}

function message(text: string, count = 1) {
  const notice = { event: 'fired', severity: 'info', rule: text, summary: text, description: text } as Notice;
  const notices = Array.from({ length: count }, () => notice);
  const body = slack.body(notices, {
    now: new Date(),
    linkTo: () => 'https://heddle.test/alerts',
  }) as Message;
  return { body, texts: body.blocks.flatMap((block) => block.elements ?? block.text!) };
}

describe('a Slack message', () => {
  it("keeps users' text from becoming a mention, a link or markup", () => {
    const { body, texts } = message('<!channel> <https://elsewhere.test|click> *bold* & @here');
    const escaped = '&lt;!channel&gt; &lt;https://elsewhere.test|click&gt; *bold* &amp; @here';
    expect(body).toMatchObject({ mrkdwn: false, text: `🔵 Firing (info): ${escaped}\n${escaped}` });
    expect(texts).toMatchObject([
      { type: 'plain_text', text: body.text },
      { type: 'plain_text', text: escaped },
      { type: 'mrkdwn', text: '<https://heddle.test/alerts|Open in Heddle>' },
    ]);
  });

  it.each(['&', 'a😀', '😀'])("stays within Slack's limits when full of %s", (unit) => {
    const { body, texts } = message(unit.repeat(5000), slack.batchSize);
    expect(body.blocks.length).toBeLessThanOrEqual(50);
    expect(Math.max(...texts.map(({ text }) => text.length))).toBeLessThanOrEqual(3000);
    expect(texts.every(({ text }) => text.isWellFormed())).toBe(true);
  });
});
