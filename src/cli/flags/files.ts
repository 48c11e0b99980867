import { Option, type Command } from 'commander';
import { formats, type Format } from '../files/find.ts';
import { readResources, type FileResource } from '../files/index.ts';
import type { Terminal } from '../terminal.ts';

interface FileFlags {
  file: string[];
  format?: Format;
  engine?: string;
  name?: string;
}

/** Gives a command -f and its companions. Returns a function that reads the resources they name. */
export function fileFlags(
  command: Command,
  { stdin, env }: Terminal,
  { namesOnly = false, required = true } = {},
): () => Promise<FileResource[]> {
  const files = new Option('-f, --file <path...>', 'Files or folders; - is standard input. May be repeated.');
  command
    .addOption(files.makeOptionMandatory(required))
    .addOption(new Option('--format <format>', 'For input whose extension does not tell.').choices(formats))
    .option('--engine <engine>', "The engine for Connect's and Strimzi's files.")
    .option('--name <name>', 'The name for a Connect config that has none.');
  return () => {
    const { file, format, engine, name } = command.opts<FileFlags>();
    return readResources(file, { stdin, env, format, engine, name, namesOnly });
  };
}
