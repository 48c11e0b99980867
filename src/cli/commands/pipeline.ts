import type { Command } from 'commander';
import type { Pipeline } from '../../contract/pipelines/pipeline.ts';
import { withExamples } from '../examples.ts';
import { wholePage } from '../listings/listing.ts';
import { oneByOne } from '../one-by-one.ts';
import { did } from '../output/printer.ts';
import type { Session } from '../session.ts';
import { waitFlags } from '../wait.ts';
import { registerCheck, registerVerify } from './pipeline-checks.ts';
import { registerRejectedRows } from './pipeline-rejected.ts';
import { registerTables } from './pipeline-tables.ts';
import { registerTableMappings } from './table-mappings.ts';

const ACTIONS = [
  ['pause', 'paused', 'Pause pipelines; the source keeps its log for them'],
  ['resume', 'resumed', 'Resume paused pipelines'],
] as const;

async function warnOfSlot(session: Session, { jobs }: Pipeline): Promise<void> {
  for (const { name } of jobs.filter(({ role }) => role === 'source')) {
    const { slot } = await session.call('jobs.get', { params: { name } });
    session.print.warn(slot?.warning);
  }
}

function registerActions(parent: Command, session: Session): void {
  for (const [action, past, help] of ACTIONS) {
    const act = async (name: string): Promise<Pipeline> => {
      const pipeline = await session.call(`pipelines.${action}`, { params: { name } });
      if (action === 'pause') await warnOfSlot(session, pipeline);
      return pipeline;
    };
    const report = (done: Pipeline[]): void =>
      session.print.result(
        wholePage(done),
        done.map(({ name }) => did(`${past} pipeline ${name}`)),
      );
    const command = parent.command(action).description(help).argument('<pipeline...>');
    const wait = waitFlags(command, session);
    command.action(async (names: string[]) => {
      await oneByOne(names, act, past, report);
      await wait({ pipeline: names });
    });
  }
}

export function registerPipeline(program: Command, session: Session): void {
  const parent = program
    .command('pipeline')
    .description('Check, watch and operate the pipelines that sync tables');
  withExamples(
    parent,
    'heddle pipeline source-tables shop',
    'heddle pipeline check -f shop-to-dw.yaml',
    'heddle pipeline tables shop-to-dw --phase stopped,failed',
    'heddle pipeline retry shop-to-dw public.orders --all',
    'heddle pipeline verify shop-to-dw',
  );
  for (const register of [
    registerCheck,
    registerTables,
    registerActions,
    registerRejectedRows,
    registerVerify,
  ])
    register(parent, session);
  registerTableMappings(program, session);
}
