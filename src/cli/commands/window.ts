import type { Command } from 'commander';
import { WindowOverride, type LoadWindow } from '../../contract/batch/incremental.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { fields } from '../output/fields.ts';
import type { Session } from '../session.ts';

export function registerWindow(program: Command, session: Session): void {
  const parent = program.command('window').description("Show or override a task's load window");
  const read = (name: string): Promise<LoadWindow> => session.call('tasks.window', { params: { name } });

  parent
    .command('show', { isDefault: true })
    .description('Show the running or the next one (the default)')
    .argument('<task>')
    .action(async (name: string) => {
      const window = await read(name);
      session.print.result(window, fields(window));
    });

  const override = parent
    .command('override')
    .description('Set the next one, until a run succeeds with it')
    .argument('<task>');
  const body = schemaFlags(override, WindowOverride);
  override.action(async (name: string) => {
    const { from, before } = body();
    const window = await session.call('tasks.setOverride', { params: { name }, body: { from, before } });
    session.print.result(window, [
      `Set the next window of task ${name}: from ${from}${before ? `, before ${before}` : ''}`,
    ]);
  });

  parent
    .command('clear')
    .description('Remove the override')
    .argument('<task>')
    .action(async (name: string) => {
      await session.call('tasks.clearOverride', { params: { name } });
      session.print.result(await read(name), [`Cleared the override of task ${name}`]);
    });
}
