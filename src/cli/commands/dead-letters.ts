import type { Command } from 'commander';
import { deadLetterOperations } from '../../contract/dead-letters/index.ts';
import type { LetterPage } from '../../contract/dead-letters/letter.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { wholeNumber } from '../flags/parsers.ts';
import { allPages } from '../listings/listing.ts';
import { fields, rows } from '../output/fields.ts';
import { dataText, payloadRemarks, payloadText } from '../output/records.ts';
import { table } from '../output/table.ts';
import { linesOf, section } from '../output/text.ts';
import { shortened } from '../output/values.ts';
import type { Session } from '../session.ts';
import { registerDismiss, registerReplay } from './dead-letter-actions.ts';

export function registerDeadLetters(program: Command, session: Session): void {
  const parent = program.command('dead-letters').description("List, replay or dismiss a job's bad rows");
  for (const register of [
    registerList,
    registerCauses,
    registerShow,
    registerReplay,
    registerDismiss,
    registerReplays,
  ]) {
    register(parent, session);
  }
}

function registerList(parent: Command, session: Session): void {
  const command = parent
    .command('list', { isDefault: true })
    .description('List them, newest first (the default)');
  const filters = schemaFlags(command, deadLetterOperations['deadLetters.list'].query, ['limit', 'offset']);
  command.argument('<job>').option('--limit <number>', 'The most to list.', wholeNumber, 100);
  command.action(async (name: string, { limit }: { limit: number }) => {
    const { items, total } = await allPages((paging) => {
      const request = { params: { name }, query: { ...filters(), ...paging } };
      return caughtUp(session, () => session.call('deadLetters.list', request));
    }, limit);
    const lines = table(items, {
      ID: (letter) => letter.id,
      ORIGIN: ({ topic, partition, offset }) => topic && `${topic}:${partition}:${offset}`,
      STATUS: (letter) => letter.status,
      REASON: (letter) => shortened(letter.reason, 80),
      VALUE: (letter) => shortened(dataText(letter.value, letter.valueInfo)),
    });
    session.print.page({ items, total }, lines, 'dead letters');
  });
}

function registerCauses(parent: Command, session: Session): void {
  const command = parent.command('causes').description('Count them by cause').argument('<job>');
  const filters = schemaFlags(command, deadLetterOperations['deadLetters.causes'].query, ['limit', 'offset']);
  command.action(async (name: string) => {
    const page = await allPages((paging) => {
      const request = { params: { name }, query: { ...filters(), ...paging } };
      return caughtUp(session, () => session.call('deadLetters.causes', request));
    });
    const lines = table(page.items, {
      CAUSE: (cause) => cause.id,
      COUNT: (cause) => cause.count,
      STAGE: (cause) => cause.stage,
      REASON: (cause) => cause.reason,
    });
    session.print.page(page, lines, 'dead letters');
  });
}

function registerShow(parent: Command, session: Session): void {
  parent
    .command('show')
    .description('Show one in full, with its stack trace')
    .argument('<job>')
    .argument('<id>')
    .action(async (name: string, id: string) => {
      const letter = await session.call('deadLetters.get', { params: { name, id } });
      const { key, keyInfo, value, valueInfo, trace, ...rest } = letter;
      session.print.result(letter, [
        ...fields({
          ...rest,
          key: keyInfo.format === 'null' ? null : payloadText(key, keyInfo),
          valueNote: payloadRemarks(valueInfo),
        }),
        ...section('Value', linesOf(dataText(value, valueInfo))),
        ...section('Trace', trace ? linesOf(trace) : []),
      ]);
    });
}

function registerReplays(parent: Command, session: Session): void {
  parent
    .command('replays')
    .description('List the replays so far')
    .argument('<job>')
    .action(async (name: string) => {
      const page = await allPages((query) =>
        session.call('deadLetters.replays', { params: { name }, query }),
      );
      session.print.page(page, rows(page.items), 'replays');
    });
}

/** Heddle reads a long dead-letter topic a stretch at a request. This asks again for as long as that gains on it. */
async function caughtUp<T extends Pick<LetterPage, 'unread' | 'deadLetterTopic'>>(
  { print }: Session,
  read: () => Promise<T>,
): Promise<T> {
  let page = await read();
  for (let before = Infinity; page.unread > 0 && page.unread < before; page = await read()) {
    before = page.unread;
  }
  if (page.unread > 0) print.note(`About ${page.unread} more have not been read yet.`);
  if (page.deadLetterTopic === null) print.note('This job keeps no dead letters: see jobConfig.deadLetters.');
  return page;
}
