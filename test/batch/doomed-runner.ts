// A runner that sends itself a signal the moment that it logs a step: tsx doomed-runner.ts <runtime> <step> <signal>
import { writeSync } from 'node:fs';
import { startRunner } from '../../src/server/runner.ts';

const [runtime, step, signal] = process.argv.slice(2) as [string, string, NodeJS.Signals];

await startRunner({ ...process.env, HEDDLE_LOG_LEVEL: 'debug' }, runtime, {
  logStream: {
    write(line) {
      if (!line.includes(`"step":"${step}"`)) return;
      writeSync(1, 'reached\n');
      process.kill(process.pid, signal);
    },
  },
});
