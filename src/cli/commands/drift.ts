import type { Command } from 'commander';
import type { Job } from '../../contract/jobs/job.ts';
import { CliError } from '../failure.ts';
import { allPages, wholePage } from '../listings/listing.ts';
import { changeLines } from '../output/changes.ts';
import { indent, toned } from '../output/text.ts';
import { counted } from '../output/values.ts';
import { eachNamed } from '../one-by-one.ts';
import type { Session } from '../session.ts';
import { waitFlags } from '../wait.ts';

export function registerDrift(program: Command, session: Session): void {
  const drift = program
    .command('drift')
    .description("Show, revert or adopt changes made behind Heddle's back");

  drift
    .command('show', { isDefault: true })
    .description('Show how the engine differs from the spec: - is the spec, + the engine (the default)')
    .argument('[job...]')
    .option('--exit-code', 'Exits with 1 if there is drift.')
    .action(async (names: string[], { exitCode }: { exitCode?: boolean }) => {
      const jobs = await readJobs(session, names);
      const items = jobs.flatMap((job) => (job.drift ? [{ name: job.name, ...job.drift }] : []));
      const lines = items.flatMap(({ name, kind, since, changes }) => [
        toned('bold', `Job ${name} was ${kind} on the engine, first seen ${since}`),
        ...indent(changeLines(changes)),
      ]);
      const unseen = jobs.filter((job) => job.status === 'UNKNOWN').length;
      session.print.result(wholePage(items), lines, unseen > 0 ? undefined : 'No drift.');
      if (unseen > 0)
        throw new CliError('environment', `The engine of ${counted(unseen, 'job')} cannot be reached.`);
      if (exitCode && items.length > 0)
        throw new CliError('failed', `${counted(items.length, 'job')} drifted.`);
    });

  const revert = drift
    .command('revert')
    .description('Make the engine match the spec again')
    .argument('<job...>');
  const wait = waitFlags(revert, session);
  revert.action(async (names: string[]) => {
    await eachNamed(session, names, { past: 'reverted', line: 'Reverted the drift of job' }, (name) =>
      session.call('jobs.revertDrift', { params: { name } }),
    );
    await wait({ job: names });
  });

  drift
    .command('adopt')
    .description('Make the spec match the engine; adopting a deletion deletes the job')
    .argument('<job...>')
    .action((names: string[]) =>
      eachNamed(session, names, { past: 'adopted', line: 'Adopted the drift of job' }, async (name) => {
        await session.call('jobs.adoptDrift', { params: { name } });
        return { name };
      }),
    );
}

async function readJobs(session: Session, names: string[]): Promise<Job[]> {
  if (names.length > 0)
    return Promise.all(names.map((name) => session.call('jobs.get', { params: { name } })));
  return (await allPages((paging) => session.call('jobs.list', { query: { ...paging, sort: 'name' } })))
    .items;
}
