import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import type { LogLine } from '../../contract/batch/execution.ts';
import { findSubject, notStarted, SUBJECT_HELP } from '../batch/executions.ts';
import { isOpen } from '../batch/wording.ts';
import { allPages, wholePage } from '../listings/listing.ts';
import { indent, linesOf, toned, type Line, type Tone } from '../output/text.ts';
import type { Session } from '../session.ts';
import { POLL_MS } from '../wait.ts';

type Entry = LogLine & { execution: string };
/** The executions to read, and whether more may be logged. */
type Look = () => Promise<{ executions: string[]; open: boolean }>;

const TONES: Record<LogLine['level'], Tone | undefined> = { info: undefined, warn: 'yellow', error: 'red' };

export function registerLogs(program: Command, session: Session): void {
  const command = program
    .command('logs')
    .description("Print the log of a task's execution")
    .argument('<task>', SUBJECT_HELP)
    .option(
      '-f, --follow',
      'Goes on until it has ended. For a task, follows its open instance if it has one.',
    );
  command.action(async (word: string, { follow }: { follow?: boolean }) => {
    const { executions, instance } = await findSubject(session, word);
    if (follow && instance) {
      return followLog(session, async () => {
        const latest = await session.call('task-instances.get', { params: { id: instance.id } });
        return { executions: latest.executions, open: isOpen(latest) };
      });
    }
    const [id] = executions;
    if (id === undefined) throw notStarted(word);
    if (follow) {
      return followLog(session, async () => {
        const { status } = await session.call('history.get', { params: { id } });
        return { executions, open: status === 'RUNNING' };
      });
    }
    const entries: Entry[] = [];
    for (const execution of executions) entries.push(...(await entriesOf(session, execution, 0)));
    session.print.result(wholePage(entries), entries.flatMap(entryLines), 'Nothing was logged.');
  });
}

async function entriesOf(session: Session, id: string, skipped: number): Promise<Entry[]> {
  const { items } = await allPages(async ({ limit, offset }) => {
    const page = await session.call('history.log', {
      params: { id },
      query: { limit, offset: skipped + offset },
    });
    return { ...page, total: page.total - skipped };
  });
  return items.map((line) => ({ execution: id, ...line }));
}

async function followLog(session: Session, look: Look): Promise<void> {
  const printed = new Map<string, number>();
  let finished = 0;
  for (;;) {
    // The status is read first, so that the last lines are not missed.
    const { executions, open } = await look();
    for (const id of executions.slice(finished)) {
      const skipped = printed.get(id) ?? 0;
      const entries = await entriesOf(session, id, skipped);
      for (const entry of entries) await session.print.item(entry, ...entryLines(entry));
      printed.set(id, skipped + entries.length);
    }
    if (!open) return;
    finished = Math.max(0, executions.length - 1);
    await setTimeout(POLL_MS);
  }
}

/** A message's further lines are indented, so that none can pass for an entry. */
function entryLines({ date, level, message }: LogLine): Line[] {
  const [first = '', ...rest] = linesOf(message);
  return [[toned('dim', `${date}  `), toned(TONES[level], level.padEnd(7)), first], ...indent(rest)];
}
