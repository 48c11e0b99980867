import type { Command } from 'commander';
import { Shape } from '../../contract/fields.ts';
import { topicOperations } from '../../contract/topics/index.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { listings } from '../listings/index.ts';
import { callNamed, operationOf, typeCommand } from '../listings/listing.ts';
import { fields } from '../output/fields.ts';
import type { Session } from '../session.ts';
import { registerDescribePlugin } from './plugins.ts';

export function registerDescribe(program: Command, session: Session): void {
  const describe = program.command('describe').description('Show one thing in full');
  for (const type of listings) {
    const { get } = type;
    if (!get) continue;
    const command = typeCommand(describe, type)
      .argument(`<${type.singular}>`)
      .description(`Show one ${type.singular}`);
    const query = schemaFlags(command, operationOf(get).query ?? Shape({}));
    command.action(async (name: string) => {
      const item = await callNamed<object>(session, get, name, { query: query() });
      session.print.result(item, (await type.describe?.(item, session)) ?? fields(item));
    });
  }
  registerDescribePlugin(describe, session);

  const cluster = describe
    .command('cluster')
    .description('Show the brokers and the totals of a Kafka cluster');
  const query = schemaFlags(cluster, topicOperations['topics.cluster'].query);
  cluster.action(async () => {
    const found = await session.call('topics.cluster', { query: query() });
    session.print.result(found, fields(found));
  });
}
