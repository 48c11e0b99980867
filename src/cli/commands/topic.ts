import type { Command } from 'commander';
import { topicOperations } from '../../contract/topics/index.ts';
import type { TopicDependents } from '../../contract/topics/topic.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { collect } from '../flags/parsers.ts';
import { schemaFileFlags } from '../flags/schema-file.ts';
import { topicListing } from '../listings/kafka.ts';
import { typeCommand } from '../listings/listing.ts';
import { fields } from '../output/fields.ts';
import { did } from '../output/printer.ts';
import type { Line } from '../output/text.ts';
import { previewFlags } from '../preview.ts';
import type { Session } from '../session.ts';

export function registerTopic(program: Command, session: Session): void {
  const parent = program.command('topic').description('Create or change a topic');
  registerCreate(parent.command('create').description('Create a topic, and register its schema'), session);
  registerUpdate(
    parent.command('update').description('Describe a topic, add partitions or change settings'),
    session,
  );
}

function registerCreate(command: Command, session: Session): void {
  const operation = topicOperations['topics.create'];
  const fieldsOf = schemaFlags(command.argument('<name>'), operation.body, ['topic', 'schema']);
  const readSchema = schemaFileFlags(command, session.terminal, '--schema', 'A file with the value schema.');
  const query = schemaFlags(command, operation.query);
  command.action(async (topic: string) => {
    const body = { ...fieldsOf(), topic, schema: await readSchema() };
    const created = await session.call('topics.create', { query: query(), body });
    session.print.result(created, [did(`created topic ${topic}`, query().dryRun)]);
  });
}

function registerUpdate(command: Command, session: Session): void {
  const operation = topicOperations['topics.update'];
  const fieldsOf = schemaFlags(command.argument('<topic>'), operation.body);
  command.option('--unset <setting>', "Returns a setting to the broker's value. May be repeated.", collect);
  const query = schemaFlags(command, operation.query);
  command.action(async (topic: string, { unset = [] }: { unset?: string[] }) => {
    const body = fieldsOf();
    for (const setting of unset) body.settings = { ...body.settings, [setting]: null };
    for (const note of ['description', 'owner', 'namespace'] as const)
      if (body[note] === '') body[note] = null;
    if (Object.keys(body).length === 0)
      throw new CliError('invalid', 'Say what to change; --help lists the flags.');
    const updated = await session.call('topics.update', { params: { topic }, query: query(), body });
    session.print.result(updated, [did(`updated topic ${topic}`, query().dryRun)]);
  });
}

export function registerDeleteTopic(remove: Command, session: Session): void {
  const command = typeCommand(remove, topicListing)
    .description('Delete a topic and its records, after showing what depends on it')
    .argument('<topic>');
  const query = schemaFlags(command, topicOperations['topics.delete'].query, ['dryRun']);
  const previewed = previewFlags(command, session);
  command.action((topic: string) =>
    previewed({
      what: `deleted topic ${topic}`,
      async send(dryRun) {
        const params = { topic };
        const dependents = await session.call('topics.dependents', {
          params,
          query: { system: query().system },
        });
        await session.call('topics.delete', { params, query: { ...query(), dryRun } });
        return dependents;
      },
      show: dependentLines,
    }),
  );
}

function dependentLines(dependents: TopicDependents): Line[] {
  return fields({
    records: dependents.records,
    lastWrite: dependents.dataUpdateDate,
    writers: Object.keys(dependents.sourceList),
    readers: Object.keys(dependents.targetList),
    groups: dependents.consumers.map(({ group }) => group),
  });
}
