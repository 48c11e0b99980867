// @ts-check
// The process that holds DuckDB. It is JavaScript so that Node runs it as it is, from src/ and from dist/.
import { DuckDBInstance } from '@duckdb/node-api';

// Exiting would wait for a running query.
const die = () => process.kill(process.pid, 'SIGKILL');
process.on('disconnect', die);
if (!process.connected) die();

/** The first message has its folder and its settings, and each later one a statement. */
process.once(
  'message',
  (/** @type {{ folder: string, settings: Record<string, string> }} */ { folder, settings }) => {
    process.chdir(folder);
    const connecting = DuckDBInstance.create(':memory:', settings).then(async (instance) => {
      const connection = await instance.connect();
      await connection.run("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'");
      return connection;
    });

    process.on('message', (/** @type {{ id: number, sql: string }} */ { id, sql }) => {
      connecting
        .then((connection) => connection.runAndReadAll(sql))
        .then(
          (result) => process.send?.({ id, rows: result.getRowObjectsJson() }),
          (/** @type {Error} */ error) => process.send?.({ id, error: error.message }),
        );
    });
  },
);
