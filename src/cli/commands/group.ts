import type { Command } from 'commander';
import { topicOperations } from '../../contract/topics/index.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { rows } from '../output/fields.ts';
import { previewFlags } from '../preview.ts';
import type { Session } from '../session.ts';

export function registerGroup(program: Command, session: Session): void {
  const operation = topicOperations['groups.resetOffsets'];
  const reset = program
    .command('group')
    .description("Move a consumer group's offsets")
    .command('reset')
    .description('Move the offsets of an idle group, after a preview')
    .argument('<group>');
  const target = schemaFlags(reset, operation.body, ['dryRun']);
  const query = schemaFlags(reset, operation.query);
  const previewed = previewFlags(reset, session);
  reset.action((group: string) =>
    previewed({
      what: `moved the offsets of group ${group}`,
      async send(dryRun) {
        const body = { ...target(), dryRun };
        const result = await session.call('groups.resetOffsets', { params: { group }, query: query(), body });
        if (result.refusal === null) return result;
        session.print.result(result, rows(result.moves));
        throw new CliError('failed', result.refusal);
      },
      show: ({ moves }) => rows(moves),
    }),
  );
}
