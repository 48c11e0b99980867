// A server that kills itself the moment that it logs a step: tsx doomed-server.ts <step>
import { startServer } from '../../src/server/index.ts';

await startServer(process.env, {
  logStream: {
    write(line) {
      if (line.includes(`"step":"${process.argv[2]}"`)) process.kill(process.pid, 'SIGKILL');
    },
  },
});
