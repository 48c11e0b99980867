import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import type { Client, QueryResult } from 'pg';
import type { Protocol, Row, Wire } from '../sql/protocol.ts';
import { copyOutOf } from './copy-out.ts';
import { judge } from './errors.ts';

const CHANGES = new Set(['INSERT', 'UPDATE', 'DELETE', 'MERGE', 'COPY', 'SELECT']);

async function wireOver(client: Client): Promise<Wire> {
  const [{ Query }, { default: copy }] = await Promise.all([import('pg'), import('pg-copy-streams')]);
  const select = async (text: string): Promise<Row[]> =>
    (await client.query<Row>({ text, rowMode: 'array' })).rows;
  const [[pid] = []] = await select('SELECT pg_backend_pid()');
  return {
    killStatement: `SELECT pg_terminate_backend(${pid})`,
    select,
    async fields(sql) {
      const { fields } = await client.query(sql);
      const types = fields.map((field) => `format_type(${field.dataTypeID}, ${field.dataTypeModifier})`);
      const declared = await select(`SELECT unnest(ARRAY[${types.join()}]::text[])`);
      return fields.map(({ name }, index) => ({ name, type: declared[index]![0]! }));
    },
    async execute(sql) {
      // With a listener for them, the client collects no rows.
      const query = client.query(new Query(sql)).on('row', () => {});
      const [{ command, fields, rowCount }] = (await once(query, 'end')) as [QueryResult];
      // CREATE TABLE AS calls itself SELECT, and has no fields.
      return CHANGES.has(command) && !(command === 'SELECT' && fields.length > 0) ? rowCount : null;
    },
    download: copyOutOf(client),
    async upload(sql, bytes) {
      const input = client.query(copy.from(sql, { highWaterMark: 256 * 1024 }));
      // A pipeline whose target has failed still waits for its source's next chunk.
      await Promise.all([once(input, 'finish'), pipeline(bytes, input)]);
      return input.rowCount;
    },
    destroy() {
      void client.end();
      client.connection.stream.destroy();
    },
  };
}

export const postgresProtocol: Protocol = {
  product: 'PostgreSQL',
  defaultPort: 5432,
  judge,
  async connect({ tls, password = '', ...address }, { signal, notify, lost }) {
    const pg = await import('pg');
    signal.throwIfAborted();
    const client = new pg.Client({
      ...address,
      // As a function, so that an empty one is not filled in from PGPASSWORD or ~/.pgpass.
      password: () => password,
      // A copy, since the client hides the key in the object that it is given.
      ssl: tls ? { ...tls } : false,
      application_name: 'heddle',
      keepAlive: true,
      keepAliveInitialDelayMillis: 30_000,
      types: { getTypeParser: () => (text: string) => text },
    });
    client.on('error', lost);
    client.on('notice', ({ severity, message = '' }) =>
      notify(severity === 'WARNING' ? 'warn' : 'info', message),
    );
    const giveUp = (): void => void client.connection.stream.destroy();
    signal.addEventListener('abort', giveUp);
    try {
      await client.connect();
      return await wireOver(client);
    } catch (error) {
      giveUp();
      throw error;
    }
  },
};
