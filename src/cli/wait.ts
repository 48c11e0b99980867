import { setTimeout } from 'node:timers/promises';
import { Option, type Command } from 'commander';
import type { Job } from '../contract/jobs/job.ts';
import { CliError } from './failure.ts';
import { milliseconds } from './flags/parsers.ts';
import { counted } from './output/values.ts';
import type { Session } from './session.ts';

export const POLL_MS = 250;

/** Gives a command --wait and --timeout. Returns a function that waits for jobs if that was asked for. */
export function waitFlags(command: Command, session: Session): (jobs: string[]) => Promise<void> {
  command
    .addOption(new Option('--wait', 'Waits until each job is in its desired state.').conflicts('dryRun'))
    .addOption(
      new Option('--timeout <duration>', 'How long to wait in all.')
        .argParser(milliseconds)
        .default(120_000, '2m'),
    );
  return async (jobs) => {
    const { wait, timeout } = command.opts<{ wait?: boolean; timeout: number }>();
    if (wait) await waitForJobs(session, jobs, Date.now() + timeout);
  };
}

async function waitForJobs(session: Session, names: string[], deadline: number): Promise<void> {
  const details: string[] = [];
  for (const name of names) {
    let job = await session.call('jobs.get', { params: { name } });
    while (outcomeOf(job) === 'waiting' && Date.now() < deadline) {
      await setTimeout(POLL_MS);
      job = await session.call('jobs.get', { params: { name } });
    }
    const outcome = outcomeOf(job);
    const reason = job.error ?? job.notice;
    const state = `${name} is ${outcome === 'waiting' ? 'still ' : ''}${job.status}${reason ? `: ${reason}` : ''}`;
    if (outcome === 'ready') session.print.note(`Job ${state}`);
    else details.push(state);
  }
  if (details.length > 0) {
    throw new CliError('failed', `${counted(details.length, 'job')} did not reach the desired state.`, {
      details,
    });
  }
}

/** Until a job is settled, its status may still be that of the revision before. */
function outcomeOf({ settled, status, desiredState }: Job): 'ready' | 'failed' | 'waiting' {
  if (!settled) return 'waiting';
  if (status === desiredState || status === 'FINISHED') return 'ready';
  return ['FAILED', 'DEGRADED', 'LOST'].includes(status) ? 'failed' : 'waiting';
}
