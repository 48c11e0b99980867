import type { Command } from 'commander';
import { WatermarkChange, type Watermark } from '../../contract/batch/incremental.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { notEmpty } from '../flags/parsers.ts';
import { fields } from '../output/fields.ts';
import type { Session } from '../session.ts';

export function registerWatermark(program: Command, session: Session): void {
  const parent = program.command('watermark').description("Show, set or reset a task's watermark");
  const read = (name: string): Promise<Watermark> => session.call('tasks.watermark', { params: { name } });
  /** Says what it was, so that a mistake can be undone. */
  const move = async (name: string, body: WatermarkChange): Promise<void> => {
    const before = await read(name);
    const after = await session.call('tasks.setWatermark', { params: { name }, body });
    const [from, to] = [before, after].map(({ value }) => value ?? 'the start');
    session.print.result(after, [`Moved the watermark of task ${name} from ${from} to ${to}`]);
  };

  parent
    .command('show', { isDefault: true })
    .description('Show it (the default)')
    .argument('<task>')
    .action(async (name: string) => {
      const watermark = await read(name);
      session.print.result(watermark, fields(watermark));
    });

  const set = parent
    .command('set')
    .description('Set it')
    .argument('<task>')
    .argument('<value>', 'Rows up to and including this cursor count as loaded.', notEmpty);
  const type = schemaFlags(set, WatermarkChange, ['value']);
  set.action((name: string, value: string) => move(name, { ...type(), value }));

  parent
    .command('reset')
    .description('Remove it, so that the next run reads everything')
    .argument('<task>')
    .action((name: string) => move(name, { value: null }));
}
