import { readdirSync, readFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { examples } from '../../src/cli/examples.ts';
import { assemble } from '../../src/cli/program.ts';
import { resourceKinds } from '../../src/contract/kinds.ts';
import { heddleCommand, wordsOf } from './heddle-command.ts';

const newProgram = () =>
  assemble({ stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough(), env: {} })
    .program;

/** What the parser says against each use of heddle in the lines. No command is carried out. */
async function objectionsTo(lines: string[]): Promise<string[]> {
  const uses = lines.flatMap(
    (line) => /(?:^|\(|\S=\S+ )heddle ((?:'[^']*'|"[^"]*"|[^'"|>#)&])*)/.exec(line.trim())?.[1] ?? [],
  );
  expect(uses.length).toBeGreaterThan(50);
  const disarm = (command: Command) =>
    command.commands.length > 0 ? command.commands.forEach(disarm) : command.action(() => {});
  const objections: string[] = [];
  for (const use of uses) {
    const program = newProgram();
    disarm(program);
    const words = wordsOf(use.replace('$result', 'failed').replaceAll(/\$\w+/g, '1'));
    await program
      .parseAsync(words, { from: 'user' })
      .catch((error: Error) => objections.push(`${use}: ${error.message}`));
  }
  return objections;
}

test('the help of every command has examples that it takes', async () => {
  const names = newProgram().commands.map((command) => command.name());
  expect(Object.keys(examples).sort()).toEqual(names.filter((name) => name !== '__complete').sort());
  expect(await objectionsTo(Object.values(examples).flatMap((lines) => lines!))).toEqual([]);
  expect((await heddleCommand('offsets rewind --help')).stdout).toContain('Examples:\n  heddle offsets');
});

test("the manual's commands are ones that the CLI takes", async () => {
  const pages = [
    'README.md',
    ...readdirSync('docs').flatMap((file) => (file.endsWith('.md') ? `docs/${file}` : [])),
  ];
  const blocks = pages.flatMap((page) => readFileSync(page, 'utf8').match(/^```sh\n.*?^```/gms) ?? []);
  expect(await objectionsTo(blocks.join('\n').replaceAll('\\\n', '').split('\n'))).toEqual([]);
});

test('every kind has the same verbs, with the same flags', () => {
  const flags = {
    get: ['--search', '--sort', '--label', '--namespace', '--limit'],
    describe: [],
    delete: ['--dry-run'],
    revisions: [],
    rollback: ['--dry-run'],
  };
  const { commands } = newProgram();
  expect(commands.find((command) => command.name() === 'export')!.registeredArguments[0]!.argChoices).toEqual(
    resourceKinds.map(({ collection }) => collection),
  );
  for (const [verb, wanted] of Object.entries(flags)) {
    const types = commands.find((command) => command.name() === verb)!.commands;
    for (const { kind } of resourceKinds) {
      const found = types.find((type) => type.aliases().includes(kind))?.options.map(({ long }) => long);
      expect(found, `${verb} ${kind}`).toEqual(expect.arrayContaining(wanted));
    }
  }
});
