import type { Command } from 'commander';
import { Parameters } from '../../contract/resource.ts';
import { CliError } from '../failure.ts';
import { parseFile } from '../files/index.ts';
import { checkedValueOf, type TypeSchema } from '../files/values.ts';
import { collectPairs } from '../flags/parsers.ts';
import { serialise } from '../output/serialise.ts';
import { table } from '../output/table.ts';
import { linesOf } from '../output/text.ts';
import type { Session } from '../session.ts';

interface RenderFlags {
  parameter?: Record<string, string>;
  file?: string;
  explain?: boolean;
}

async function readParameters({ terminal }: Session, file: string): Promise<object> {
  const [root, ...others] = await parseFile(file, terminal);
  if (root?.type !== 'map' || others.length > 0)
    throw new CliError('invalid', `${file} must hold one object, with a field for each parameter.`);
  return checkedValueOf(root, [Parameters as TypeSchema], terminal.env) as object;
}

export function registerRender(program: Command, session: Session): void {
  program
    .command('render')
    .description("Fill in a template's placeholders, and change nothing")
    .argument('<template>')
    .option('-p, --parameter <name=text>', 'A parameter that is text. May be repeated.', collectPairs)
    .option('-f, --file <path>', 'Parameters of any type, as JSON or YAML; - is standard input.')
    .option('--explain', 'Also lists where each value came from.')
    .action(async (name: string, { parameter, file, explain }: RenderFlags) => {
      const parameters = { ...(file === undefined ? {} : await readParameters(session, file)), ...parameter };
      const rendering = await session.call('templates.render', { params: { name }, body: { parameters } });
      const sources = table(rendering.resolved, {
        PATH: ({ path }) => path || '/',
        PLACEHOLDER: ({ placeholder }) => placeholder,
        ROUND: ({ round, source }) => `${round} ${source}`,
        FROM: ({ from }) => from,
      });
      const result = linesOf(serialise(rendering.result, 'yaml').trimEnd());
      session.print.result(rendering, explain ? [...result, '', ...sources] : result);
    });
}
