// @ts-check
// The process that holds DuckDB. It is JavaScript so that Node runs it as it is, from src/ and from dist/.
import { DuckDBInstance } from '@duckdb/node-api';

// Exiting would wait for a running query.
const die = () => process.kill(process.pid, 'SIGKILL');
process.on('disconnect', die);
if (!process.connected) die();

const connecting = DuckDBInstance.create(':memory:', JSON.parse(process.argv[2] ?? '{}')).then(
  async (instance) => {
    const connection = await instance.connect();
    await connection.run("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'");
    return connection;
  },
);

process.on('message', (/** @type {{ id: number, sql: string }} */ { id, sql }) => {
  connecting
    .then((connection) => connection.runAndReadAll(sql))
    .then(
      (result) => process.send?.({ id, rows: result.getRowObjectsJson() }),
      (/** @type {Error} */ error) => process.send?.({ id, error: error.message }),
    );
});
