import type { Pipeline } from '../../contract/pipelines/pipeline.ts';
import { allPages, wholePage } from '../listings/listing.ts';
import { oneByOne } from '../one-by-one.ts';
import { did } from '../output/printer.ts';
import type { Session } from '../session.ts';

interface Choice {
  names: string[];
  label?: string;
  dryRun?: boolean;
}

async function warnOfSlot(session: Session, { jobs }: Pipeline): Promise<void> {
  for (const { name } of jobs.filter(({ role }) => role === 'source')) {
    const { slot } = await session.call('jobs.get', { params: { name } });
    session.print.warn(slot?.warning);
  }
}

/** Gives the names of those that were chosen. */
export async function actOnPipelines(
  session: Session,
  action: 'pause' | 'resume',
  { names, label, dryRun }: Choice,
): Promise<string[]> {
  const labelled =
    label && (await allPages((paging) => session.call('pipelines.list', { query: { ...paging, label } })));
  const chosen = labelled
    ? labelled.items.map(({ name }) => name).filter((name) => names.length === 0 || names.includes(name))
    : names;
  const act = async (name: string): Promise<Pipeline> => {
    const pipeline = await session.call(`pipelines.${dryRun ? 'get' : action}`, { params: { name } });
    if (action === 'pause') await warnOfSlot(session, pipeline);
    return pipeline;
  };
  await oneByOne(chosen, act, `${action}d`, (done) =>
    session.print.result(
      wholePage(done),
      done.map(({ name }) => did(`${action}d pipeline ${name}`, dryRun)),
      chosen.length === 0 ? 'No pipeline matches.' : undefined,
    ),
  );
  return chosen;
}
