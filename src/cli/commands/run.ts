import type { Command } from 'commander';
import { batchOperations } from '../../contract/batch/index.ts';
import { RunRequest, type TaskInstance } from '../../contract/batch/instance.ts';
import { followFlags } from '../batch/follow.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { notEmpty } from '../flags/parsers.ts';
import { allPages, wholePage } from '../listings/listing.ts';
import { did } from '../output/printer.ts';
import { table } from '../output/table.ts';
import { indent } from '../output/text.ts';
import { counted, shellWord } from '../output/values.ts';
import type { Session } from '../session.ts';

function idempotencyFlag(command: Command): () => string | undefined {
  const help = 'A command with the key of an earlier one starts nothing, and follows what that one started.';
  command.option('--idempotency-key <key>', help, notEmpty);
  return () => command.opts<{ idempotencyKey?: string }>().idempotencyKey;
}

export function registerRun(program: Command, session: Session): void {
  const command = program
    .command('run')
    .description('Run a task or a task group, and wait for the result')
    .argument('[task]')
    .option('--group <task-group>', 'Runs all tasks of this group, as one batch run.');
  const body = schemaFlags(command, RunRequest);
  const key = idempotencyFlag(command);
  const follow = followFlags(command, session);
  command.action(async (task: string | undefined, { group }: { group?: string }) => {
    if ((task === undefined) === (group === undefined))
      throw new CliError('invalid', 'Name either a task, or a group with --group.');
    const request = { params: { name: task ?? group! }, body: body(), idempotencyKey: key() };
    if (group === undefined) {
      const instance = await session.call('tasks.run', request);
      return follow({ instances: [instance], cancel: instance.id, data: ([latest]) => latest });
    }
    const scope = { batchRun: (await session.call('task-groups.run', request)).id };
    const { items } = await allPages((paging) =>
      session.call('task-instances.list', { query: { ...scope, ...paging, sort: 'taskName' } }),
    );
    await follow({
      instances: items,
      scope,
      cancel: `--batch-run ${shellWord(scope.batchRun)}`,
      data: wholePage,
    });
  });
}

export function registerBackfill(program: Command, session: Session): void {
  const operation = batchOperations['tasks.backfill'];
  const command = program
    .command('backfill')
    .summary('Run a task for a range of the past, and wait for the results')
    .description(operation.summary)
    .argument('<task>');
  const range = schemaFlags(command, operation.body);
  const query = schemaFlags(command, operation.query);
  const key = idempotencyFlag(command);
  const follow = followFlags(command, session);
  command.action(async (name: string) => {
    const [body, { dryRun }] = [range(), query()];
    const request = { params: { name }, query: { dryRun }, body, idempotencyKey: key() };
    const page = await session.call('tasks.backfill', request);
    if (dryRun) {
      const lines = table<TaskInstance>(page.items, {
        FOR: (instance) => instance.logicalTime,
        FROM: (instance) => instance.range?.from,
        BEFORE: (instance) => instance.range?.before,
        SOURCE: (instance) => instance.sourcePath,
        TARGET: (instance) => instance.targetPath,
      });
      const what = `queued ${counted(page.total, 'instance')} of task ${name}`;
      return session.print.result(page, [did(what, true), ...indent(lines)]);
    }
    const scope = { taskName: name, from: page.items[0]!.logicalTime, to: page.items.at(-1)!.logicalTime };
    const cancel = `--task-name ${shellWord(name)} --from ${scope.from} --to ${scope.to}`;
    await follow({ instances: page.items, scope, cancel, data: wholePage });
  });
}
