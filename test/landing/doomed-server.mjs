// A server that kills itself the moment that it logs a step: node doomed-server.mjs <step>
import { startServer } from '../../dist/server/index.js';

await startServer(process.env, {
  logStream: {
    write(line) {
      if (line.includes(`"step":"${process.argv[2]}"`)) process.kill(process.pid, 'SIGKILL');
    },
  },
});
