import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import type { PipelineCheck } from '../../contract/pipelines/databases.ts';
import { pipelineKind, type DraftReport, type PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import { CliError } from '../failure.ts';
import { readResources } from '../files/index.ts';
import { wholePage } from '../listings/listing.ts';
import { aligned, table, type Cell } from '../output/table.ts';
import { indent, linesOf, toned, type Line } from '../output/text.ts';
import { counted } from '../output/values.ts';
import type { Session } from '../session.ts';
import { POLL_MS } from '../wait.ts';

type Report = DraftReport & { name: string };

function checkRows({ name, passed, blocking, detail, fix, sql }: PipelineCheck): Cell[][] {
  const verdict = passed
    ? toned('green', 'ok')
    : blocking
      ? toned('red', 'FAILED')
      : toned('yellow', 'warning');
  const remedy = [...(fix ? [toned('yellow', fix)] : []), ...(sql ? linesOf(sql) : [])];
  return [[verdict, name, detail], ...remedy.map((line) => ['', '', line])];
}

function reportLines({ name, checks, tables }: Report): Line[] {
  return [
    toned('bold', `Pipeline ${name}, ${counted(tables.length, 'table')}:`),
    ...indent(aligned(checks.flatMap(checkRows))),
  ];
}

async function specsOf(session: Session, names: string[], files: string[]): Promise<PipelineSpec[]> {
  const { stdin, env } = session.terminal;
  const found: object[] =
    files.length > 0
      ? (await readResources(files, { stdin, env }))
          .filter(({ kind }) => kind === pipelineKind.kind)
          .map(({ document }) => document)
      : [];
  for (const name of names) found.push(await session.call('pipelines.get', { params: { name } }));
  if (found.length === 0)
    throw new CliError('invalid', 'Name a pipeline, or give -f with a file that holds one.');
  return found as PipelineSpec[];
}

export function registerCheck(parent: Command, session: Session): void {
  parent
    .command('check')
    .description(
      'Check log settings, privileges, keys, columns and plugins, and give each fix; it changes nothing',
    )
    .argument('[pipeline...]')
    .option('-f, --file <path...>', 'Checks the pipelines in these files or folders; - is standard input.')
    .action(async (names: string[], { file = [] }: { file?: string[] }) => {
      const reports: Report[] = [];
      for (const body of await specsOf(session, names, file))
        reports.push({ name: body.name, ...(await session.call('pipelines.checkSpec', { body })) });
      session.print.result(wholePage(reports), reports.flatMap(reportLines));
      const failed = reports
        .flatMap(({ checks }) => checks)
        .filter(({ passed, blocking }) => blocking && !passed);
      if (failed.length > 0) throw new CliError('failed', `${counted(failed.length, 'check')} failed.`);
    });
}

export function registerVerify(parent: Command, session: Session): void {
  parent
    .command('verify')
    .description('Compare source and target by count and checksum; exits with 1 if they differ')
    .argument('<pipeline>')
    .argument('[table...]', 'Source tables; all unless given.')
    .option('--no-wait', "Prints the run's id as soon as it has started.")
    .action(async (name: string, tables: string[], { wait }: { wait: boolean }) => {
      const body = tables.length > 0 ? { tables } : {};
      let run = await session.call('pipelines.verify', { params: { name }, body });
      if (!wait) return session.print.result(run, [run.id]);
      session.print.note(`Comparing, as run ${run.id}. It goes on if you interrupt this command.`);
      while (run.status === 'RUNNING') {
        await setTimeout(POLL_MS);
        run = await session.call('history.get', { params: { id: run.id } });
      }
      const lines = table(Object.entries(run.validation), {
        TABLE: ([source]) => source,
        RESULT: ([, { passed }]) => (passed ? toned('green', 'equal') : toned('red', 'NOT EQUAL')),
        FOUND: ([, { detail }]) => detail,
      });
      session.print.result(run, lines);
      if (run.status !== 'SUCCEEDED')
        throw new CliError('failed', run.error ?? `The comparison ended as ${run.status}.`);
    });
}
