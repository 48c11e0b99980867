import { Option, type Command } from 'commander';
import { PLAIN_FORMATS } from '../../contract/schemas/payload.ts';
import { recordOperations, type Encoding } from '../../contract/schemas/records.ts';
import { CliError } from '../failure.ts';
import { readValue } from '../files/text.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { wholeNumber } from '../flags/parsers.ts';
import { did } from '../output/printer.ts';
import type { Session } from '../session.ts';

interface ProduceFlags extends Omit<Encoding, 'format'> {
  file?: string;
  tombstone?: boolean;
  key?: string;
  keyFormat?: Encoding['format'];
  valueFormat?: Encoding['format'];
}

const FORMATS = ['registry', ...PLAIN_FORMATS];

export function registerProduce(program: Command, session: Session): void {
  const operation = recordOperations['records.produce'];
  const command = program
    .command('produce')
    .description("Write one record, checked against the topic's schema")
    .argument('<topic>')
    .argument('[value]', 'JSON for a topic with a schema; else any text.')
    .option(
      '-f, --file <path>',
      'Takes the value from a file, less its last line break; - is standard input.',
    )
    .option('--tombstone', 'Writes no value.')
    .option('-k, --key <text>', 'The key.')
    .addOption(new Option('--key-format <format>', 'Overrides how the key is written.').choices(FORMATS))
    .addOption(new Option('--value-format <format>', 'Overrides how the value is written.').choices(FORMATS))
    .option('--subject <subject>', "Writes the value with this subject's latest schema.")
    .option('--schema-id <number>', 'Writes the value with this schema.', wholeNumber)
    .option('--message-type <name>', "The value's Protobuf message; the file's first unless given.");
  const ownFields = ['key', 'keyText', 'keyEncoding', 'value', 'valueText', 'valueEncoding'] as const;
  const placement = schemaFlags(command, operation.body, ownFields);
  const query = schemaFlags(command, operation.query);

  command.action(async (topic: string, typed: string | undefined, flags: ProduceFlags) => {
    const { file, tombstone, key, keyFormat, valueFormat, subject, schemaId, messageType } = flags;
    if ([typed, file, tombstone].filter((given) => given !== undefined).length !== 1) {
      throw new CliError('invalid', 'Give a value, -f or --tombstone: one of the three.');
    }
    const valueText = file === undefined ? typed : await readValue(file, session.terminal.stdin);
    const body = {
      ...placement(),
      keyText: key,
      keyEncoding: { format: keyFormat },
      ...(tombstone ? { value: null } : { valueText }),
      valueEncoding: { format: valueFormat, subject, schemaId, messageType },
    };
    const record = await session.call('records.produce', { params: { topic }, query: query(), body });
    const position = record.offset === null ? '' : ` at ${record.partition}:${record.offset}`;
    session.print.result(record, [did(`produced a record to ${topic}${position}`, query().dryRun)]);
  });
}
