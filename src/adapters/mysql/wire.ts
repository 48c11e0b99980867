import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { Readable } from 'node:stream';
import type { Connection, ResultSetHeader, RowDataPacket } from 'mysql2';
import { HeddleError } from '../../platform/errors.ts';
import type { Notify, Protocol, Row, Wire } from '../sql/protocol.ts';
import { judge } from './errors.ts';
import { declarationOf } from './field-types.ts';

const CHUNK_CHARACTERS = 64 * 1024;
const MAX_WARNINGS = 20;

/** Joins the one column of each row into chunks. */
function linesOf(connection: Connection, sql: string, count: { rows: number }): Readable {
  const lines = new Readable({ read: () => connection.resume() });
  let text = '';
  connection
    .query({ sql, rowsAsArray: true })
    .on('result', (row) => {
      const line = (row as unknown as Row)[0];
      count.rows++;
      // MySQL gives NULL for a text that outgrows the limit.
      if (line === null) {
        lines.destroy(
          new HeddleError('invalid', `Row ${count.rows} is larger than MySQL's max_allowed_packet.`),
        );
      }
      text += line;
      if (text.length < CHUNK_CHARACTERS) return;
      if (!lines.push(text)) connection.pause();
      text = '';
    })
    .on('error', (error) => lines.destroy(error))
    .on('end', () => {
      lines.push(text);
      lines.push(null);
    });
  return lines;
}

function wireOver(connection: Connection, socket: Socket, notify: Notify): Wire {
  const promised = connection.promise();
  async function select(sql: string): Promise<Row[]> {
    const [rows] = await promised.query({
      sql,
      rowsAsArray: true,
      typeCast: (field) => field.string('utf8'),
    });
    return Array.isArray(rows) ? (rows as unknown as Row[]) : [];
  }
  return {
    killStatement: `KILL ${connection.threadId}`,
    select,
    async fields(sql) {
      const [, fields] = await promised.query<RowDataPacket[]>(sql);
      return fields.map((field) => ({ name: field.name, type: declarationOf(field) }));
    },
    async execute(sql) {
      let header: ResultSetHeader | undefined;
      const query = connection.query({ sql, rowsAsArray: true }).on('result', (result) => {
        if (!Array.isArray(result)) header = result as unknown as ResultSetHeader;
      });
      await once(query, 'end');
      for (const [level, , message] of header?.warningStatus
        ? await select(`SHOW WARNINGS LIMIT ${MAX_WARNINGS}`)
        : []) {
        notify(level === 'Note' ? 'info' : 'warn', message!);
      }
      return header?.affectedRows ?? null;
    },
    async *download(sql) {
      const count = { rows: 0 };
      yield* linesOf(connection, sql, count) as AsyncIterable<Buffer>;
      connection.resume();
      return count.rows;
    },
    async upload(sql, bytes) {
      // Whatever file the server asks for, it gets these bytes. In any other statement it gets nothing.
      const content = Readable.from(bytes, { objectMode: false });
      try {
        const [header] = await promised.query<ResultSetHeader>({ sql, infileStreamFactory: () => content });
        return header.affectedRows;
      } finally {
        content.destroy();
      }
    },
    destroy() {
      connection.end(() => {});
      socket.destroy();
    },
  };
}

export const mysqlProtocol: Protocol = {
  product: 'MySQL',
  defaultPort: 3306,
  judge,
  async connect({ tls, ...address }, { signal, notify, lost }) {
    const { createConnection } = await import('mysql2');
    signal.throwIfAborted();
    const { host, port } = address;
    const socket = connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 30_000 });
    // The client names no host to TLS when it is an IP address, and Node would then check the certificate for localhost.
    Object.assign(socket, { _host: host });
    const connection = createConnection({
      ...address,
      stream: socket,
      ssl: tls && { rejectUnauthorized: true, verifyIdentity: true, ...tls },
      charset: 'utf8mb4_0900_ai_ci',
      connectTimeout: 0,
    });
    connection.on('error', lost);
    socket.on('close', () => lost(new Error('the connection was lost')));
    signal.addEventListener('abort', () => socket.destroy(signal.reason as Error));
    try {
      await once(connection, 'connect');
      // The server's default may be otherwise.
      await connection.promise().query('SET autocommit = ON');
      return wireOver(connection, socket, notify);
    } catch (error) {
      socket.destroy();
      throw error;
    }
  },
};
