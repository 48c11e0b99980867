import type { Command } from 'commander';
import { runnerListing } from '../listings/batch.ts';
import { typeCommand, wholePage } from '../listings/listing.ts';
import { oneByOne } from '../one-by-one.ts';
import { did } from '../output/printer.ts';
import type { Session } from '../session.ts';

const HELP = {
  enable: 'Switch runners on',
  disable: 'Switch runners off. Each finishes the task that it has',
};

export function registerRunnerSwitch(program: Command, session: Session): void {
  for (const verb of ['enable', 'disable'] as const) {
    const parent = program.command(verb).description(HELP[verb]);
    typeCommand(parent, runnerListing)
      .description(HELP[verb])
      .argument('<runner...>')
      .action((names: string[]) =>
        oneByOne(
          names,
          (name) => session.call(`runners.${verb}`, { params: { name } }),
          `${verb}d`,
          (done) =>
            session.print.result(
              wholePage(done),
              done.map(({ name }) => did(`${verb}d runner ${name}`)),
            ),
        ),
      );
  }
}
