import { setTimeout } from 'node:timers/promises';
import { Option, type Command } from 'commander';
import { openStatuses, type InstanceQuery, type TaskInstance } from '../../contract/batch/instance.ts';
import { CliError, toFailure } from '../failure.ts';
import { milliseconds } from '../flags/parsers.ts';
import { interruptible } from '../interruption.ts';
import { allPages } from '../listings/listing.ts';
import { showProgress } from '../output/progress.ts';
import { counted } from '../output/values.ts';
import type { Session } from '../session.ts';
import { POLL_MS } from '../wait.ts';
import { delaysOf, failureLine, isOpen, outcomeLine, progressLine, summaryLine } from './wording.ts';

const MOST_NAMED = 20;

/** The instances that one command has started. */
export interface Started {
  instances: TaskInstance[];
  /** A query that finds them all, and few others. Without one, each is read by itself. */
  scope?: InstanceQuery;
  /** The arguments that `heddle cancel` needs for them. */
  cancel: string;
  /** What -o prints for them. */
  data: (instances: TaskInstance[]) => unknown;
}

/**
 * Gives a command --no-wait and --timeout. Returns a function that follows instances to their end, prints how they
 * ended, and throws unless all have succeeded.
 */
export function followFlags(command: Command, session: Session): (started: Started) => Promise<void> {
  const timeout = new Option('--timeout <duration>', 'Stops waiting after this long, and exits with 1.');
  command
    .option('--no-wait', 'Returns as soon as the work is queued.')
    .addOption(timeout.argParser(milliseconds).conflicts('wait'));
  return async (started) => {
    const { wait, timeout: limit = Infinity } = command.opts<{ wait: boolean; timeout?: number }>();
    const { print } = session;
    if (!wait) {
      const lines = started.instances.map((instance) => `${outcomeLine(instance)} (instance ${instance.id})`);
      return print.result(started.data(started.instances), lines);
    }
    const ended = await interruptible((signal) =>
      follow(session, started, Date.now() + limit, signal).catch((error: unknown) => {
        const { kind, message } = signal.aborted
          ? new CliError('interrupted', 'Stopped waiting.')
          : toFailure(error);
        throw new CliError(kind, message, {
          hint: `The work goes on. To end it: heddle cancel ${started.cancel}`,
        });
      }),
    );
    print.result(started.data(ended), ended.length > 1 ? [summaryLine(ended)] : []);
    judge(session, ended);
  };
}

async function follow(
  session: Session,
  { instances, scope }: Started,
  deadline: number,
  signal: AbortSignal,
): Promise<TaskInstance[]> {
  const { print, terminal } = session;
  const latest = new Map<string, TaskInstance>();
  const told = new Set<string>();
  for (let read = instances; ;) {
    for (const instance of read) latest.set(instance.id, instance);
    print.lines(read.filter((instance) => !isOpen(instance)).map(outcomeLine));
    const open = read.filter(isOpen);
    if (open.length === 0) return [...latest.values()];
    for (const delay of open.flatMap(delaysOf)) {
      if (!told.has(delay)) print.note(delay);
      told.add(delay);
    }
    if (Date.now() >= deadline) throw new CliError('failed', 'Stopped waiting: the time is up.');
    showProgress(terminal, progressLine(open, instances.length));
    try {
      // A long list costs the server more, so it is asked for less often.
      await setTimeout(POLL_MS + 2 * open.length, undefined, { signal });
      read = await reread(session, open, scope, signal);
    } finally {
      showProgress(terminal, '');
    }
  }
}

async function reread(
  session: Session,
  open: TaskInstance[],
  scope: InstanceQuery | undefined,
  signal: AbortSignal,
): Promise<TaskInstance[]> {
  const query = { ...scope, status: [...openStatuses] };
  const page =
    scope &&
    (await allPages((paging) =>
      session.call('task-instances.list', { query: { ...query, ...paging }, signal }),
    ));
  const listed = new Map(page?.items.map((instance) => [instance.id, instance]));
  const read: TaskInstance[] = [];
  for (const { id } of open) {
    read.push(listed.get(id) ?? (await session.call('task-instances.get', { params: { id }, signal })));
  }
  return read;
}

function judge({ print }: Session, ended: TaskInstance[]): void {
  const failed = ended.filter(({ status }) => status !== 'SUCCEEDED');
  for (const { id } of ended.filter(({ rowsBad }) => rowsBad).slice(0, MOST_NAMED))
    print.note(`To see bad rows: heddle bad-rows ${id}`);
  const [first] = failed;
  if (!first) return;
  const hint = first.executions.length > 0 ? `Read the log: heddle logs ${first.id}` : undefined;
  if (ended.length === 1) throw new CliError('failed', `Task ${failureLine(first)}`, { hint });
  const details = failed.slice(0, MOST_NAMED).map((instance) => `${instance.id}  ${failureLine(instance)}`);
  throw new CliError('failed', `${counted(failed.length, 'instance')} did not succeed.`, { details, hint });
}
