import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { checkedUrl, findContext, loadContexts, saveContexts, type Context } from '../contexts.ts';
import { CliError } from '../failure.ts';
import { wholePage } from '../listings/listing.ts';
import { table } from '../output/table.ts';
import type { Session } from '../session.ts';

export function registerContext(program: Command, session: Session): void {
  const { env } = session.terminal;
  const parent = program
    .command('context')
    .description('Name the servers that you work with, and choose one');

  parent
    .command('list', { isDefault: true })
    .description('List the contexts; * marks the current one (the default)')
    .action(async () => {
      const { current, contexts } = await loadContexts(env);
      const items = contexts.map((context) => ({ ...context, current: context.name === current }));
      const lines = table(items, {
        NAME: (item) => `${item.name}${item.current ? '*' : ''}`,
        URL: (item) => item.url,
        TOKEN: (item) => (item.tokenEnv ? `$${item.tokenEnv}` : item.tokenFile),
      });
      session.print.result(wholePage(items), lines, 'No contexts. Add one with `heddle context set`.');
    });

  parent
    .command('set')
    .description('Add or change a context, with the server given by --url; the first one becomes current')
    .argument('<context>')
    .addOption(
      new Option('--token-env <variable>', 'The variable that holds its token.').conflicts('tokenFile'),
    )
    .option('--token-file <path>', 'The file that holds its token.')
    .action(async (name: string, { tokenEnv, tokenFile }: Pick<Context, 'tokenEnv' | 'tokenFile'>) => {
      const { current, contexts } = await loadContexts(env);
      const earlier = contexts.find((context) => context.name === name);
      const url = session.flags().url ?? earlier?.url;
      if (url === undefined) throw new CliError('invalid', 'A new context needs --url.');
      const token = tokenEnv || tokenFile ? { tokenEnv, tokenFile: tokenFile && resolve(tokenFile) } : {};
      const context = { ...earlier, name, url: checkedUrl(url), ...token };
      await saveContexts(env, {
        current: contexts.length === 0 ? name : current,
        contexts: earlier ? contexts.with(contexts.indexOf(earlier), context) : [...contexts, context],
      });
      session.print.result(context, [`${earlier ? 'Updated' : 'Created'} context ${name}`]);
    });

  parent
    .command('use')
    .description('Make a context the current one')
    .argument('<context>')
    .action(async (name: string) => {
      const stored = await loadContexts(env);
      const context = findContext(stored, name);
      await saveContexts(env, { ...stored, current: name });
      session.print.result(context, [`Switched to context ${name}`]);
      const override = ['HEDDLE_URL', 'HEDDLE_CONTEXT'].find((variable) => env[variable]);
      if (override) session.print.note(`${override} is set, and overrides the current context.`);
    });

  parent
    .command('delete')
    .description('Forget a context')
    .argument('<context>')
    .action(async (name: string) => {
      const stored = await loadContexts(env);
      const context = findContext(stored, name);
      await saveContexts(env, {
        current: stored.current === name ? undefined : stored.current,
        contexts: stored.contexts.filter((other) => other !== context),
      });
      session.print.result(context, [`Deleted context ${name}`]);
    });
}
