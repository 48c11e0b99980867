import { extname } from 'node:path';
import { Option, type Command } from 'commander';
import type { NewSchema, SchemaType } from '../../contract/schemas/schema.ts';
import { readText } from '../files/text.ts';
import type { Terminal } from '../terminal.ts';
import { oneOf } from './parsers.ts';

const TYPES = ['AVRO', 'JSON', 'PROTOBUF'] as const;
/** A .json file may hold Avro or JSON Schema, so it tells nothing. */
const TYPE_OF_EXTENSION: Record<string, SchemaType> = { '.avsc': 'AVRO', '.proto': 'PROTOBUF' };

/** Gives a command a flag for a schema's file, and --type. Returns a function that reads the file, if one was given. */
export function schemaFileFlags(
  command: Command,
  { stdin }: Terminal,
  flag: string,
  help: string,
): () => Promise<NewSchema | undefined> {
  const file = new Option(`${flag} <path>`, `${help} - is standard input.`);
  const type = new Option('--type <type>', 'The schema language, unless .avsc or .proto tells.');
  command.addOption(file).addOption(type.choices(TYPES).argParser(oneOf(TYPES)));
  return async () => {
    const path = command.getOptionValue(file.attributeName()) as string | undefined;
    if (path === undefined) return undefined;
    const given = command.opts<{ type?: SchemaType }>().type;
    const schema = (await readText(path, stdin)).replaceAll('\r\n', '\n');
    return { type: given ?? TYPE_OF_EXTENSION[extname(path).toLowerCase()], schema };
  };
}
