import type { Command } from 'commander';
import { did } from './output/printer.ts';
import { indent, type Line } from './output/text.ts';
import type { Session } from './session.ts';

interface PreviewedChange<T> {
  /** In the past tense: "deleted topic orders". */
  what: string;
  send: (dryRun: boolean) => Promise<T>;
  show: (result: T) => Line[];
}

/**
 * Gives --dry-run and --yes to a command whose change cannot be undone. Returns a function that makes the
 * change, having shown its dry run and asked, unless one of the two flags was given.
 */
export function previewFlags(
  command: Command,
  session: Session,
): <T>(change: PreviewedChange<T>) => Promise<void> {
  command
    .option('--dry-run', 'Shows the preview and changes nothing.')
    .option('-y, --yes', 'Goes ahead without asking.');
  return async ({ what, send, show }) => {
    const { dryRun = false, yes } = command.opts<{ dryRun?: boolean; yes?: boolean }>();
    if (!dryRun && !yes) await session.confirm(show(await send(true)));
    const result = await send(dryRun);
    session.print.result(result, [did(what, dryRun), ...indent(show(result))]);
  };
}
