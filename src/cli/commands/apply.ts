import type { Command } from 'commander';
import type { ApplyAction } from '../../contract/apply.ts';
import { jobKind } from '../../contract/jobs/job.ts';
import { pipelineKind } from '../../contract/pipelines/pipeline.ts';
import { applyResources } from '../apply-resources.ts';
import { CliError } from '../failure.ts';
import { fileFlags } from '../flags/files.ts';
import { wholePage } from '../listings/listing.ts';
import { actionDiff, actionLine } from '../output/actions.ts';
import { counted } from '../output/values.ts';
import type { Session } from '../session.ts';
import { waitFlags } from '../wait.ts';

/** `apply`, and the two commands that are dry runs of it. */
export function registerApply(program: Command, session: Session): void {
  const apply = program.command('apply').description('Create or replace the resources in files');
  const carryOut = applyFlags(apply, session);
  const wait = waitFlags(apply.option('--dry-run', 'Checks everything and changes nothing.'), session);
  apply.action(async ({ dryRun }: { dryRun?: boolean }) => {
    const items = await carryOut(dryRun);
    session.print.result(
      wholePage(items),
      // What changes without being in the files is shown in full.
      items.flatMap((item) => (item.because ? actionDiff([item], dryRun) : [actionLine(item, dryRun)])),
    );
    const written = (wanted: string): string[] =>
      items.filter(({ kind, action }) => kind === wanted && action !== 'delete').map(({ name }) => name);
    await wait({ job: written(jobKind.kind), pipeline: written(pipelineKind.kind) });
  });

  const diff = program.command('diff').description('Show what applying files would change');
  const preview = applyFlags(diff, session);
  diff.option('--exit-code', 'Exits with 1 if anything would change.');
  diff.action(async ({ exitCode }: { exitCode?: boolean }) => {
    const items = (await preview(true)).filter(({ action }) => action !== 'unchanged');
    const lines = actionDiff(items, true);
    session.print.result(wholePage(items), lines, 'No changes.');
    if (exitCode && items.length > 0)
      throw new CliError('failed', `${counted(items.length, 'resource')} would change.`);
  });

  const validate = program
    .command('validate')
    .description("Check files, connectors by their plugin's own rules");
  const check = applyFlags(validate, session);
  validate.action(async () => {
    const valid = (await check(true)).filter(({ action }) => action !== 'delete');
    const items = valid.map(({ kind, name }) => ({ kind, name }));
    session.print.result(
      wholePage(items),
      items.map(({ kind, name }) => `${kind} ${name} is valid`),
    );
  });
}

function applyFlags(command: Command, session: Session): (dryRun?: boolean) => Promise<ApplyAction[]> {
  const read = fileFlags(command, session.terminal);
  command
    .option('--set <name>', 'Records the resources as members of this named set.')
    .option('--prune', 'Deletes the members of the set that are no longer in the files.');
  return async (dryRun) => {
    const { set, prune } = command.opts<{ set?: string; prune?: boolean }>();
    if (prune && !set)
      throw new CliError('invalid', '--prune needs --set: it deletes only within a named set.');
    const resources = await read();
    if (resources.length === 0)
      throw new CliError('invalid', 'The input holds no resources. Nothing was changed.');
    const actions = await applyResources(await session.client(), resources, { set, prune, dryRun });
    for (const warning of actions.flatMap(({ warnings = [] }) => warnings)) session.print.warn(warning);
    return actions;
  };
}
