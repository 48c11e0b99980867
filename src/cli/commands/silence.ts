import { Option, type Command } from 'commander';
import { subjectFields } from '../../contract/alerts/alert.ts';
import { NewSilence } from '../../contract/alerts/silence.ts';
import { Shape } from '../../contract/fields.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { milliseconds } from '../flags/parsers.ts';
import type { Session } from '../session.ts';

export function registerSilence(program: Command, session: Session): void {
  const command = program
    .command('silence')
    .description('Silence one alert, or all that match the flags, for a time')
    .argument('[alert]', "An alert's id.")
    .addOption(
      new Option('--for <duration>', 'How long it lasts.')
        .argParser(milliseconds)
        .default(3_600_000, '1h')
        .conflicts('endDate'),
    );
  const fields = schemaFlags(command, NewSilence, ['subject', 'seconds']);
  const subject = schemaFlags(command, Shape(subjectFields));
  command.action(async (id: string | undefined, flags: { for: number }) => {
    const alert = id === undefined ? undefined : await session.call('alerts.get', { params: { id } });
    const body = {
      rule: alert?.rule,
      ...fields(),
      subject: { ...alert?.subject, ...subject() },
      seconds: fields().endDate === undefined ? flags.for / 1000 : undefined,
    };
    const silence = await session.call('silences.create', { body });
    session.print.result(silence, [`Created silence ${silence.id}, until ${silence.endDate}`]);
  });
}
