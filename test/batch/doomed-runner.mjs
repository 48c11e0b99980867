// A runner that sends itself a signal the moment that it logs a step: node doomed-runner.mjs <runtime> <step> <signal>
// It is the built one, which starts in a third of the time.
import { writeSync } from 'node:fs';
import { startRunner } from '../../dist/server/runner.js';

const [runtime, step, signal] = process.argv.slice(2);

await startRunner({ ...process.env, HEDDLE_LOG_LEVEL: 'debug' }, runtime, {
  logStream: {
    write(line) {
      if (!line.includes(`"step":"${step}"`)) return;
      writeSync(1, 'reached\n');
      process.kill(process.pid, signal);
    },
  },
});
