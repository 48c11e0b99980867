import type { Command } from 'commander';
import { DismissRequest, ReplayRequest, type ReplayResult } from '../../contract/dead-letters/replay.ts';
import { CliError } from '../failure.ts';
import { readValue } from '../files/text.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { did } from '../output/printer.ts';
import { counted } from '../output/values.ts';
import type { Session } from '../session.ts';

export function registerReplay(parent: Command, session: Session): void {
  const command = parent
    .command('replay')
    .description('Write them back to their topic')
    .argument('<job>')
    .argument('[id...]');
  const flags = schemaFlags(command, ReplayRequest, ['items']);
  command
    .option('--value <text>', 'A mended value for the one dead letter given.')
    .option('-f, --file <path>', 'Takes the mended value from a file; - is standard input.');

  command.action(async (name: string, ids: string[], { value, file }: { value?: string; file?: string }) => {
    const mendings = [value, file].filter((given) => given !== undefined).length;
    if (mendings > 1 || (mendings === 1 && ids.length !== 1)) {
      throw new CliError('invalid', 'To mend a value, give one id, and either --value or -f.');
    }
    const valueText = file === undefined ? value : await readValue(file, session.terminal.stdin);
    const body = { ...flags(), items: chosen(ids, flags())?.map((item) => ({ ...item, valueText })) };
    const { replayed, skipped, conflicts, ...rest } = await replayAll(session, name, body);

    const lines = [did(`replayed ${counted(replayed, 'dead letter')} of job ${name}`, body.dryRun)];
    if (skipped > 0) lines.push(did(`skipped ${skipped} that had been replayed before`, body.dryRun));
    const refused = conflicts.length > 0 && !body.force;
    session.print.result({ ...rest, replayed, skipped, conflicts }, refused ? [] : lines);
    const details = conflicts.map(({ message }) => message);
    if (refused) throw new CliError('failed', 'Without --force, the replay would be refused.', { details });
  });
}

/** Stops at the number that was open at first: rows that fail again come back as new dead letters. */
async function replayAll(session: Session, name: string, body: ReplayRequest): Promise<ReplayResult> {
  const send = (): Promise<ReplayResult> => session.call('deadLetters.replay', { params: { name }, body });
  let last = await send();
  const { items, remaining } = last;
  const open = last.replayed + remaining;
  if (body.dryRun) return { ...last, replayed: open, remaining: 0 };
  let { replayed } = last;
  while (last.remaining > 0 && last.replayed > 0 && replayed < open) {
    session.print.note(`Replayed ${replayed} of about ${open} so far.`);
    last = await send();
    replayed += last.replayed;
    items.push(...last.items);
  }
  return { ...last, replayed, items };
}

export function registerDismiss(parent: Command, session: Session): void {
  const command = parent
    .command('dismiss')
    .description('Mark them as dealt with')
    .argument('<job>')
    .argument('[id...]');
  const flags = schemaFlags(command, DismissRequest, ['items']);
  command.action(async (name: string, ids: string[]) => {
    const body = { ...flags(), items: chosen(ids, flags()) };
    const result = await session.call('deadLetters.dismiss', { params: { name }, body });
    const line = did(`dismissed ${counted(result.dismissed, 'dead letter')} of job ${name}`, result.dryRun);
    session.print.result(result, [line]);
  });
}

export function chosen(ids: string[], { all = false }: { all?: boolean }): { id: string }[] | undefined {
  if (all === ids.length > 0) throw new CliError('invalid', 'Give ids or --all, one of the two.');
  return all ? undefined : ids.map((id) => ({ id }));
}
