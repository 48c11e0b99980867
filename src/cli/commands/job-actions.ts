import type { Command } from 'commander';
import { jobActions, jobOperations, type JobAction } from '../../contract/jobs/index.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { did } from '../output/printer.ts';
import { counted } from '../output/values.ts';
import type { Session } from '../session.ts';
import { waitFlags } from '../wait.ts';
import { actOnPipelines } from './pipeline-actions.ts';

const WORDS: Record<JobAction, { past: string; help: string }> = {
  pause: { past: 'paused', help: 'Pause jobs or pipelines' },
  resume: { past: 'resumed', help: 'Resume paused or stopped jobs, or pipelines' },
  stop: { past: 'stopped', help: 'Stop jobs and release their tasks' },
  restart: { past: 'restarted', help: 'Restart jobs and their tasks' },
};

export function registerJobActions(program: Command, session: Session): void {
  for (const action of jobActions) {
    const { past, help } = WORDS[action];
    const command = program
      .command(action)
      .description(`${help}, by name, label or status`)
      .argument('[job...]');
    const omitted = action === 'restart' ? [] : (['onlyFailed'] as const);
    const flags = schemaFlags(command, jobOperations['jobs.bulk'].body, ['action', 'names', ...omitted]);
    const wait = waitFlags(command, session);

    command.action(async (words: string[]) => {
      const chosen = flags();
      const hasSelector = [chosen.label, chosen.status, chosen.engine].some(Boolean);
      // `pause job orders`, in the manner of the other commands, means `pause orders`.
      const type = (words.length > 1 || hasSelector) && /^(job|pipeline)s?$/.exec(words[0] ?? '')?.[1];
      const names = type ? words.slice(1) : words;
      if (type === 'pipeline') {
        if ((action !== 'pause' && action !== 'resume') || chosen.status || chosen.engine)
          throw new CliError('invalid', 'Pipelines can be paused and resumed, by name or --label.');
        return wait({ pipeline: await actOnPipelines(session, action, { ...chosen, names }) });
      }
      if (names.length === 0 && !hasSelector) {
        throw new CliError(
          'invalid',
          `Name the jobs to ${action}, or choose them with --label, --status or --engine.`,
        );
      }
      const body = { ...chosen, action, names: names.length > 0 ? names : undefined };
      const page = await session.call('jobs.bulk', { body });
      const done = page.items.filter(({ error }) => error === null).map(({ name }) => name);
      const lines = done.map((name) => did(`${past} job ${name}`, chosen.dryRun));
      session.print.result(page, lines, page.total === 0 ? 'No job matches.' : undefined);
      for (const { warning } of page.items) session.print.warn(warning);

      const details = page.items.flatMap(({ name, error }) => (error === null ? [] : [`${name}: ${error}`]));
      if (details.length > 0) {
        throw new CliError('failed', `${counted(details.length, 'job')} could not be ${past}.`, { details });
      }
      await wait({ job: done });
    });
  }
}
