import { createInterface } from 'node:readline';
import { HeddleClient, type Arguments, type Output } from '../client/index.ts';
import type { OperationId } from '../contract/operations.ts';
import { chooseServer } from './contexts.ts';
import { CliError } from './failure.ts';
import { Printer } from './output/printer.ts';
import type { DataFormat } from './output/serialise.ts';
import type { Line } from './output/text.ts';
import type { Terminal } from './terminal.ts';

export interface GlobalFlags {
  url?: string;
  context?: string;
  output?: DataFormat;
}

/** In a URL, an empty name or dots would address the collection, or the thing above it. */
function checkNames(input: object = {}): void {
  const { params = {} } = input as { params?: Record<string, string> };
  if (Object.values(params).some((name) => /^\.{0,2}$/.test(name)))
    throw new CliError('invalid', 'A name cannot be empty, or only one or two dots.');
}

/** What every command works with. The flags are read late: commands are registered before they are parsed. */
export class Session {
  readonly terminal: Terminal;
  readonly flags: () => GlobalFlags;
  #client: Promise<HeddleClient> | undefined;

  constructor(terminal: Terminal, flags: () => GlobalFlags) {
    this.terminal = terminal;
    this.flags = flags;
  }

  get print(): Printer {
    return new Printer(this.terminal, this.flags().output);
  }

  client(): Promise<HeddleClient> {
    this.#client ??= chooseServer(this.flags(), this.terminal.env).then((server) => new HeddleClient(server));
    return this.#client;
  }

  async call<Id extends OperationId>(id: Id, ...input: Arguments<Id>): Promise<Output<Id>> {
    checkNames(input[0]);
    return (await this.client()).call(id, ...input);
  }

  async download<Id extends OperationId>(id: Id, ...input: Arguments<Id>): Promise<Response> {
    checkNames(input[0]);
    return (await this.client()).download(id, ...input);
  }

  /** Shows what is about to happen and returns once the user agrees. Without a terminal to ask on, it refuses. */
  async confirm(preview: Line[]): Promise<void> {
    const { stdin, stderr } = this.terminal;
    this.print.note(...preview);
    if (!stdin.isTTY)
      throw new CliError('invalid', 'Nothing was changed.', { hint: 'Pass --yes to go ahead.' });
    stderr.write('Go ahead? [y/N] ');
    const answers = createInterface({ input: stdin });
    const { value: answer } = (await answers[Symbol.asyncIterator]().next()) as { value?: string };
    answers.close();
    if (!/^y(es)?$/i.test(answer?.trim() ?? '')) throw new CliError('failed', 'Nothing was changed.');
  }
}
