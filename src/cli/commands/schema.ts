import { Argument, InvalidArgumentError, type Command } from 'commander';
import { Shape } from '../../contract/fields.ts';
import {
  COMPATIBILITY_LEVELS,
  systemQuery,
  type Compatibility,
  type FieldChange,
  type NewSchema,
  type SchemaReference,
} from '../../contract/schemas/schema.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { oneOf, wholeNumber } from '../flags/parsers.ts';
import { schemaFileFlags } from '../flags/schema-file.ts';
import { rows } from '../output/fields.ts';
import { linesOf, section, toned, type Line } from '../output/text.ts';
import type { Session } from '../session.ts';

export function registerSchema(program: Command, session: Session): void {
  const parent = program.command('schema').description('Show, compare, check and register schemas');
  const subcommand = (name: string, help: string): Command => {
    const command = parent.command(name).description(help).argument('<subject>');
    schemaFlags(command, Shape(systemQuery));
    return command;
  };
  type Flags = { system?: string };

  subcommand('show', "Print a version's text")
    .argument('[version]', 'A number, or latest.', 'latest')
    .action(async (subject: string, version: string, { system }: Flags) => {
      const found = await session.call('subjects.version', {
        params: { subject, version },
        query: { system },
      });
      session.print.result(found, linesOf(found.schema));
    });

  subcommand('diff', 'Show the fields that differ between two versions')
    .argument('[from]', 'The one before the newer, unless given.', wholeNumber)
    .argument('[to]', 'The latest, unless given.', wholeNumber)
    .action(async (subject: string, from: number | undefined, to: number | undefined, { system }: Flags) => {
      const diff = await session.call('subjects.diff', { params: { subject }, query: { system, from, to } });
      const versions = `versions ${diff.from.version} and ${diff.to.version}`;
      const whenEmpty = diff.changes
        ? `No field differs between ${versions}.`
        : `The fields of ${versions} are unknown.`;
      session.print.result(diff, fieldLines(diff.changes), whenEmpty);
    });

  const check = subcommand('check', 'Check a schema, and show who would notice the change');
  const readChecked = newSchemaFlags(check, session);
  check.action(async (subject: string, { system }: Flags) => {
    const request = { params: { subject }, query: { system }, body: await readChecked() };
    const result = await session.call('subjects.check', request);
    const verdict = `The schema ${result.compatible ? 'meets' : 'does not meet'} ${result.compatibility} for ${subject}`;
    const effects = [
      ...section('Changes', fieldLines(result.changes)),
      ...section('Used by', rows(result.usage)),
    ];
    session.print.result(result, [verdict, ...effects]);
    if (!result.compatible)
      throw new CliError('failed', 'The registry would refuse it.', { details: result.messages });
  });

  const register = subcommand('register', 'Register a schema, if it is compatible');
  const readRegistered = newSchemaFlags(register, session);
  register.action(async (subject: string, { system }: Flags) => {
    const request = { params: { subject }, query: { system }, body: await readRegistered() };
    const result = await session.call('subjects.register', request);
    const version = `version ${result.version} of ${subject} (schema ${result.schemaId})`;
    session.print.result(result, [result.created ? `Registered ${version}` : `Left ${version} unchanged`]);
  });

  subcommand('compatibility', "Set a subject's compatibility level")
    .addArgument(new Argument('<level>').choices(COMPATIBILITY_LEVELS).argParser(oneOf(COMPATIBILITY_LEVELS)))
    .action(async (subject: string, compatibility: Compatibility, { system }: Flags) => {
      const request = { params: { subject }, query: { system }, body: { compatibility } };
      const result = await session.call('subjects.setCompatibility', request);
      session.print.result(result, [`Set the compatibility of ${subject} to ${compatibility}`]);
    });
}

function newSchemaFlags(command: Command, { terminal }: Session): () => Promise<NewSchema> {
  const read = schemaFileFlags(command, terminal, '-f, --file', "The schema's file.");
  command.option(
    '--reference <name=subject@version>',
    'A schema that it uses. May be repeated.',
    collectReference,
  );
  return async () => {
    const schema = await read();
    if (!schema) throw new CliError('invalid', "Give the schema's file with -f.");
    return { ...schema, references: command.opts<{ reference?: SchemaReference[] }>().reference };
  };
}

function collectReference(text: string, earlier: SchemaReference[] = []): SchemaReference[] {
  const [, name, subject = '', version = ''] = /^([^=]+)=(.+)@(\d+)$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('It must be name=subject@version.');
  return [...earlier, { name, subject, version: wholeNumber(version) }];
}

function fieldLines(changes: FieldChange[] | null): Line[] {
  return (changes ?? []).flatMap(({ path, from, to }) => [
    ...(from === null ? [] : [toned('red', `- ${path}: ${from}`)]),
    ...(to === null ? [] : [toned('green', `+ ${path}: ${to}`)]),
  ]);
}
