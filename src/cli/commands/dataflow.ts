import { isDeepStrictEqual } from 'node:util';
import type { Command } from 'commander';
import { dataflowOperations, type Draft, type Sketch } from '../../contract/batch/dataflows.ts';
import { readOperators } from '../files/operators.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { wholeNumber } from '../flags/parsers.ts';
import { allPages } from '../listings/listing.ts';
import { did } from '../output/printer.ts';
import { serialise } from '../output/serialise.ts';
import { table } from '../output/table.ts';
import { indent } from '../output/text.ts';
import { counted, shortened } from '../output/values.ts';
import type { Session } from '../session.ts';
import { registerDataflowPreview } from './dataflow-preview.ts';

const YES = ['-y, --yes', 'Goes ahead without asking, although a draft is lost.'] as const;

/** Such as "added a, b" and "removed c". */
function differences(before: Sketch = {}, after: Sketch = {}): string[] {
  const only = (one: Sketch, other: Sketch): string[] =>
    Object.keys(one).filter((name) => !Object.hasOwn(other, name));
  const changed = Object.keys(after).filter(
    (name) => Object.hasOwn(before, name) && !isDeepStrictEqual(before[name], after[name]),
  );
  return Object.entries({ added: only(after, before), changed, removed: only(before, after) })
    .filter(([, names]) => names.length > 0)
    .map(([verb, names]) => `${verb} ${names.join(', ')}`);
}

function stateOf({ saved, stale, updateDate, updatedBy }: Draft): string {
  if (!saved) return 'There is no draft. These are the published operators.';
  const warning = stale ? ' Another version has been published since it was begun.' : '';
  return `The draft was saved at ${updateDate} by ${updatedBy}.${warning}`;
}

/** Asks before a draft is lost, and says whether there is one. */
async function giveUpDraft(session: Session, name: string, yes: boolean | undefined): Promise<boolean> {
  const draft = await session.call('dataflows.draft', { params: { name } });
  if (draft.saved && !yes) await session.confirm([stateOf(draft), 'It would be lost.']);
  return draft.saved;
}

function registerDraft(parent: Command, session: Session): void {
  const group = parent.command('draft').description('Show, save or discard the draft, which nothing runs');
  group
    .command('show', { isDefault: true })
    .description('Print its operators as YAML (the default)')
    .argument('<task>')
    .action(async (name: string) => {
      const draft = await session.call('dataflows.draft', { params: { name } });
      if (session.print.format) return session.print.result(draft, []);
      const text = serialise({ operators: draft.operators }, 'yaml');
      session.print.serialised(text.replaceAll('$env{', () => '$$env{'));
      session.print.note(stateOf(draft));
    });
  group
    .command('save')
    .description('Replace it with the operators in a file')
    .argument('<task>')
    .requiredOption('-f, --file <path>', 'A task, or only its operators; - is standard input.')
    .action(async (name: string, { file }: { file: string }) => {
      const body = { operators: await readOperators(file, session.terminal, name) };
      const draft = await session.call('dataflows.saveDraft', { params: { name }, body });
      const size = counted(Object.keys(draft.operators).length, 'operator');
      session.print.result(draft, [`Saved the draft of task ${name}, with ${size}`]);
    });
  group
    .command('discard')
    .description('Discard it')
    .argument('<task>')
    .option(...YES)
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      const discarded = await giveUpDraft(session, name, yes);
      if (discarded) await session.call('dataflows.discardDraft', { params: { name } });
      const line = discarded ? `Discarded the draft of task ${name}` : `Task ${name} has no draft`;
      session.print.result({ name, discarded }, [line]);
    });
}

function registerVersions(parent: Command, session: Session): void {
  const publish = parent
    .command('publish')
    .description('Check the draft, and make it the version that runs')
    .argument('<task>')
    .option('--dry-run', 'Checks it, shows what would change and changes nothing.');
  const body = schemaFlags(publish, dataflowOperations['dataflows.publish'].body);
  publish.action(async (name: string, { dryRun }: { dryRun?: boolean }) => {
    const params = { name };
    const before = await session.call('tasks.get', { params });
    const task = await session.call('dataflows.publish', { params, query: { dryRun }, body: body() });
    session.print.result(task, [
      did(`published task ${name} as revision ${task.revision}`, dryRun),
      ...indent(differences(before.operators, task.operators)),
    ]);
  });
  parent
    .command('versions')
    .description('List the versions that were published, newest first')
    .argument('<task>')
    .action(async (name: string) => {
      const page = await allPages((query) => session.call('dataflows.versions', { params: { name }, query }));
      const lines = table([...page.items.entries()], {
        REVISION: ([, { revision }]) => revision,
        DATE: ([, { date }]) => date,
        BY: ([, { by }]) => by,
        OPERATORS: ([index, { operators }]) =>
          shortened(differences(page.items[index + 1]?.operators, operators).join('; ') || null),
      });
      session.print.page(page, lines, 'versions');
    });
  parent
    .command('restore')
    .description('Make an earlier version the draft')
    .argument('<task>')
    .argument('<revision>', 'The revision that published it.', wholeNumber)
    .option(...YES)
    .action(async (name: string, revision: number, { yes }: { yes?: boolean }) => {
      await giveUpDraft(session, name, yes);
      const draft = await session.call('dataflows.restore', { params: { name }, body: { revision } });
      session.print.result(draft, [`Made revision ${revision} the draft of task ${name}`]);
    });
}

export function registerDataflow(program: Command, session: Session): void {
  const parent = program.command('dataflow').description('Preview, draft, publish and restore dataflows');
  for (const register of [registerDataflowPreview, registerDraft, registerVersions])
    register(parent, session);
}
