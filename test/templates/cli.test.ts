import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandFor, folderWith } from '../cli/heddle-command.ts';
import { useHeddle } from '../support/heddle.ts';

const server = useHeddle({ kafka: false });
const heddle = commandFor(server);

const template = (user: string) => `kind: Template
name: postgres
defaultValue: { port: 5432 }
body:
  type: postgres
  config: { host: 127.0.0.1, port: '##port##', database: '##database##', user: ${user}, password: '##password##' }
`;
const system = `kind: System
name: shop
template: { name: postgres, parameters: { database: 00501, password: '$env{PW}' } }
`;

test('a template is applied, rendered, exported, changed with the diff of its dependents, and rolled back', async () => {
  const folder = folderWith({ 'template.yaml': template('etl'), 'system.yaml': system });
  await heddle.json(`apply -f ${folder}`, { env: { PW: 'plum-jam' } });
  expect((await heddle.json('get system shop')).config).toMatchObject({ database: '00501', port: 5432 });
  expect((await heddle('get templates')).stdout).toMatch(/postgres +port, database, password +1 +1/);
  expect((await heddle('describe template postgres')).stdout).toMatch(
    /Body:[^]*Made from it:\n.*\n +System +shop/,
  );

  const rendered = await heddle('render postgres -p database=a -f - --explain', { stdin: 'password: plum' });
  expect(rendered.stdout).toMatch(
    /database: a\n[^]*password: "\*{8}"[^]*\/config\/port +port +3 default +postgres/,
  );

  const exported = await heddle('export');
  const env = { SYSTEM_SHOP_PARAMETERS_PASSWORD: 'plum-jam' };
  expect(await heddle('diff -f - --exit-code', { stdin: exported.stdout, env })).toMatchObject({ code: 0 });

  const changed = join(folderWith({ 'template.yaml': template('loader') }), 'template.yaml');
  const shown =
    /system shop to revision 2, as the template "postgres" changed\n +- config.user: "etl"\n +\+ config.user: "loader"/;
  expect((await heddle(`diff -f ${changed}`)).stdout).toMatch(shown);
  expect((await heddle(`apply -f ${changed}`)).stdout).toMatch(shown);
  expect((await heddle('rollback template postgres 1')).stdout).toContain(
    'Updated system shop to revision 3',
  );
});

test.each([
  'body:\n  topic: ##table##\n  b: 1',
  'body:\n  sql: SELECT ##a## FROM t',
  'body:\n  - ##table##\n  - b',
  'body:\n  a: 1\n  ##key##: 2',
])('a placeholder that YAML takes for a comment is refused: %j', async (body) => {
  expect(await heddle('apply -f -', { stdin: `kind: Template\nname: lost\n${body}\n` })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/has ##\w+## as a comment; put the value in quotes/),
  });
});
