import type { Command, Option } from 'commander';
import type { Input } from '../client/index.ts';
import type { Page } from '../contract/list.ts';
import type { OperationId } from '../contract/operations.ts';
import { loadContexts } from './contexts.ts';
import { listings } from './listings/index.ts';
import { Session } from './session.ts';
import type { Terminal } from './terminal.ts';

const NAMES_TIMEOUT_MS = 2000;

/** What the last word may become, from the commands' own definitions and the names on the server. */
export async function complete(program: Command, terminal: Terminal, words: string[]): Promise<string[]> {
  const typed = words.at(-1) ?? '';
  const { command, position, pending, values } = follow(program, words.slice(0, -1));
  const session = new Session(terminal, () => ({ url: values.get('url'), context: values.get('context') }));

  async function candidates(): Promise<readonly string[]> {
    if (pending) return pending.argChoices ?? namesOf(session, nounOf(pending), typed);
    const help = command.createHelp();
    if (typed.startsWith('-'))
      return [...optionsOf(command).flatMap((option) => option.long ?? []), '--help'];
    if (command.commands.length > 0) return help.visibleCommands(command).map((child) => child.name());
    const last = command.registeredArguments.at(-1);
    const argument = command.registeredArguments[position] ?? (last?.variadic ? last : undefined);
    return argument ? (argument.argChoices ?? namesOf(session, argument.name(), typed)) : [];
  }
  return (await candidates()).filter((candidate) => candidate.startsWith(typed));
}

interface Progress {
  command: Command;
  /** How many arguments the command has been given. */
  position: number;
  /** The flag whose value comes next. */
  pending?: Option;
  values: Map<string, string>;
}

function follow(program: Command, words: string[]): Progress {
  const progress: Progress = { command: program, position: 0, values: new Map() };
  for (const word of words) {
    const { command, pending } = progress;
    const child = command.commands.find((candidate) =>
      [candidate.name(), ...candidate.aliases()].includes(word),
    );
    progress.pending = undefined;
    if (pending) progress.values.set(pending.name(), word);
    else if (word.startsWith('-')) {
      progress.pending = optionsOf(command).find(
        (option) => option.required && [option.long, option.short].includes(word),
      );
    } else if (child) progress.command = child;
    else progress.position++;
  }
  return progress;
}

function optionsOf(command: Command): Option[] {
  return [...command.options, ...(command.parent ? optionsOf(command.parent) : [])];
}

/** What a flag's value is called, if that is a type, as in `--group <task-group>`; else the flag's own name. */
function nounOf(option: Option): string {
  return listings.find(({ singular }) => option.flags.endsWith(`<${singular}>`))?.singular ?? option.name();
}

/** An argument or a flag that is called after a type, such as `<job>` or `--engine`, takes that type's names. */
async function namesOf(session: Session, noun: string, typed: string): Promise<string[]> {
  if (noun === 'context') return (await loadContexts(session.terminal.env)).contexts.map(({ name }) => name);
  const type = listings.find(({ singular }) => singular === noun);
  if (!type) return [];
  const input = {
    query: { q: typed || undefined, limit: 500 },
    signal: AbortSignal.timeout(NAMES_TIMEOUT_MS),
  };
  const page = (await session.call(type.list, input as Input<OperationId>)) as Page<
    Record<string, string | null>
  >;
  return page.items.flatMap((item) => item[type.key] ?? []);
}
