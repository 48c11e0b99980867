import { Option, type Command } from 'commander';
import {
  instanceOperations,
  openStatuses,
  type InstanceStatus,
  type TaskInstance,
} from '../../contract/batch/instance.ts';
import { isOpen, titleOf } from '../batch/wording.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { oneOf } from '../flags/parsers.ts';
import { batchFlagTypes } from '../listings/batch.ts';
import { allPages, wholePage } from '../listings/listing.ts';
import { did } from '../output/printer.ts';
import { oneByOne } from '../one-by-one.ts';
import type { Session } from '../session.ts';

interface Action {
  past: string;
  help: string;
  /** What filters choose unless --status is given. */
  statuses: readonly InstanceStatus[];
}

const MARKS = ['SUCCEEDED', 'FAILED', 'SKIPPED'] as const;

const ACTIONS = {
  retry: {
    past: 'retried',
    help: 'Queue failed, canceled or skipped instances again',
    statuses: ['FAILED'],
  },
  cancel: {
    past: 'canceled',
    help: 'Cancel instances that wait or run',
    statuses: openStatuses,
  },
  mark: {
    past: 'marked',
    help: 'Set the status of instances that are not running',
    statuses: ['FAILED'],
  },
} satisfies Record<string, Action>;

export function registerInstanceActions(program: Command, session: Session): void {
  for (const verb of ['retry', 'cancel', 'mark'] as const) {
    const { past, help, statuses }: Action = ACTIONS[verb];
    const id = `task-instances.${verb}` as const;
    const command = program
      .command(verb)
      .summary(help)
      .description(
        `${help}, by id or by filters. Filters choose among ${statuses.join(', ')} unless --status is given.`,
      )
      .argument('[task-instance...]');
    const body = schemaFlags(command, instanceOperations[id].body, ['status']);
    if (verb === 'mark') {
      const option = new Option('--as <status>', 'The new status.').choices(MARKS).argParser(oneOf(MARKS));
      command.addOption(option.makeOptionMandatory());
    }
    const choose = choiceFlags(command, session, statuses);
    command.option('--dry-run', 'Lists the instances and changes nothing.');

    command.action(
      async (ids: string[], { as: status, dryRun }: { as?: (typeof MARKS)[number]; dryRun?: boolean }) => {
        const act = (instance: string): Promise<TaskInstance> => {
          const params = { id: instance };
          if (dryRun) return session.call('task-instances.get', { params });
          return session.call(id, { params, body: { ...body(), status } });
        };
        await oneByOne(await choose(ids), act, past, (done) => {
          const lines = done.map((instance) =>
            did(
              `${past} task ${titleOf(instance)}${status ? ` as ${status}` : ''} (instance ${instance.id})`,
              dryRun,
            ),
          );
          session.print.result(wholePage(done), lines);
          if (verb === 'cancel' && !dryRun && done.some(isOpen))
            session.print.note('What is running stops shortly, unless it has begun to commit.');
        });
      },
    );
  }
}

/** Gives a command the filters of the list of instances. Returns a function that gives the ids to act on. */
function choiceFlags(
  command: Command,
  session: Session,
  statuses: readonly InstanceStatus[],
): (ids: string[]) => Promise<string[]> {
  const { query } = instanceOperations['task-instances.list'];
  const filters = schemaFlags(command, query, ['limit', 'offset', 'sort', 'q'], batchFlagTypes);
  return async (ids) => {
    const chosen = filters();
    if (ids.length > 0 && Object.keys(chosen).length > 0)
      throw new CliError('invalid', 'Give ids or filters, not both.');
    if (ids.length > 0) return ids;
    // An unset shell variable must not widen the choice.
    if (Object.values(chosen).includes('') || !(chosen.taskName ?? chosen.group ?? chosen.batchRun))
      throw new CliError(
        'invalid',
        'Give the ids of instances, or choose them with --task-name, --group or --batch-run.',
      );
    const { items } = await allPages((paging) =>
      session.call('task-instances.list', {
        query: { status: [...statuses], ...chosen, ...paging, sort: 'logicalTime' },
      }),
    );
    if (items.length === 0) session.print.note('No instance matches.');
    // Those that run come last, or each that is canceled would let the next one start.
    return items
      .toSorted((a, b) => Number(a.status === 'RUNNING') - Number(b.status === 'RUNNING'))
      .map(({ id }) => id);
  };
}
