import { setTimeout } from 'node:timers/promises';
import { Option, type Command } from 'commander';
import type { Job } from '../contract/jobs/job.ts';
import type { Pipeline } from '../contract/pipelines/pipeline.ts';
import { CliError } from './failure.ts';
import { milliseconds } from './flags/parsers.ts';
import { did } from './output/printer.ts';
import { counted } from './output/values.ts';
import type { Session } from './session.ts';

export const POLL_MS = 250;

type Noun = 'job' | 'pipeline';

/** Gives a command --wait and --timeout. Returns a function that waits for jobs and pipelines if that was asked for. */
export function waitFlags(
  command: Command,
  session: Session,
): (names: Partial<Record<Noun, string[]>>) => Promise<void> {
  command
    .addOption(new Option('--wait', 'Waits until each is in its desired state.').conflicts('dryRun'))
    .addOption(
      new Option('--timeout <duration>', 'How long to wait in all.')
        .argParser(milliseconds)
        .default(120_000, '2m'),
    );
  return async ({ job = [], pipeline = [] }) => {
    const { wait, timeout } = command.opts<{ wait?: boolean; timeout: number }>();
    if (!wait) return;
    const deadline = Date.now() + timeout;
    await waitFor(session, 'job', job, deadline);
    await waitFor(session, 'pipeline', pipeline, deadline);
  };
}

async function waitFor(session: Session, noun: Noun, names: string[], deadline: number): Promise<void> {
  const details: string[] = [];
  for (const name of names) {
    const read = (): Promise<Job | Pipeline> => session.call(`${noun}s.get`, { params: { name } });
    let latest = await read();
    while (outcomeOf(latest) === 'waiting' && Date.now() < deadline) {
      await setTimeout(POLL_MS);
      latest = await read();
    }
    const outcome = outcomeOf(latest);
    const reason = latest.error ?? ('notice' in latest && latest.notice);
    const state = `${name} is ${outcome === 'waiting' ? 'still ' : ''}${latest.status}${reason ? `: ${reason}` : ''}`;
    if (outcome === 'ready') session.print.note(did(`${noun} ${state}`));
    else details.push(state);
  }
  if (details.length > 0) {
    throw new CliError('failed', `${counted(details.length, noun)} did not reach the desired state.`, {
      details,
    });
  }
}

/** Until it is settled, its status may still be that of the revision before. */
function outcomeOf({ settled, status, desiredState }: Job | Pipeline): 'ready' | 'failed' | 'waiting' {
  if (!settled) return 'waiting';
  if (status === desiredState || status === 'FINISHED') return 'ready';
  return ['FAILED', 'DEGRADED', 'LOST'].includes(status) ? 'failed' : 'waiting';
}
