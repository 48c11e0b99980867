import type { Command } from 'commander';
import { StepEnd } from '../../contract/batch/task.ts';
import { outcomeLine } from '../batch/wording.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { wholeNumber } from '../flags/parsers.ts';
import { shellWord } from '../output/values.ts';
import type { Session } from '../session.ts';

export function registerStep(program: Command, session: Session): void {
  const parent = program
    .command('step')
    .description('Start or end a step of an external task, from a script');

  parent
    .command('start')
    .description('Start one, and print AUDIT_TRAIL_ID, WINDOW_FROM and WINDOW_BEFORE for a shell to eval')
    .argument('<task>')
    .action(async (name: string) => {
      const window = await session.call('tasks.startStep', { params: { name } });
      const variables = {
        AUDIT_TRAIL_ID: String(window.auditTrailId),
        WINDOW_FROM: window.deltaExportTimeStampFrom,
        WINDOW_BEFORE: window.deltaExportTimeStampBefore,
      };
      const lines = Object.entries(variables).map(([variable, value]) => `${variable}=${shellWord(value)}`);
      session.print.result(window, lines);
    });

  const end = parent
    .command('end')
    .description('Record how it ended. Only a success moves the window on')
    .argument('<task>')
    .argument('<audit-trail-id>', 'As `step start` gave it.', wholeNumber);
  const body = schemaFlags(end, StepEnd);
  end.action(async (name: string, auditTrailId: number) => {
    const params = { name, auditTrailId: String(auditTrailId) };
    const instance = await session.call('tasks.endStep', { params, body: body() });
    session.print.result(instance, [outcomeLine(instance)]);
  });
}
