import type { Command } from 'commander';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { wholePage } from '../listings/listing.ts';
import { table } from '../output/table.ts';
import { shortened } from '../output/values.ts';
import type { Session } from '../session.ts';

const ENGINE_FLAG = ['--engine <engine>', 'The engine to ask.', DEFAULT_NAME] as const;

export function registerGetPlugins(get: Command, session: Session): void {
  get
    .command('plugins')
    .alias('plugin')
    .description('List the connectors installed on an engine')
    .option(...ENGINE_FLAG)
    .action(async ({ engine }: { engine: string }) => {
      const page = await session.call('plugins.list', { params: { name: engine } });
      const lines = table(page.items, {
        CLASS: (plugin) => plugin.class,
        DIRECTION: (plugin) => plugin.direction,
        VERSION: (plugin) => plugin.version,
        TYPE: (plugin) => plugin.connectorType,
      });
      session.print.page(page, lines, 'plugins');
    });
}

export function registerDescribePlugin(describe: Command, session: Session): void {
  describe
    .command('plugin')
    .alias('plugins')
    .description("List a connector's config keys")
    .argument('<class>')
    .option(...ENGINE_FLAG)
    .action(async (connectorClass: string, { engine }: { engine: string }) => {
      const body = { connectorConfig: { 'connector.class': connectorClass } };
      const { fields } = await session.call('plugins.validate', { params: { name: engine }, body });
      const lines = table(fields, {
        KEY: (field) => field.name,
        TYPE: (field) => field.type,
        DEFAULT: (field) => (field.required ? '(required)' : shortened(field.defaultValue, 30)),
        DOCUMENTATION: (field) => shortened(field.documentation.replace(/\s+/g, ' ')),
      });
      session.print.result(wholePage(fields), lines);
    });
}
