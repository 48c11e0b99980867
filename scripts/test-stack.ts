// Keeps the tests' servers running, so that a test run with HEDDLE_TEST_STACK=<file> starts at once.
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { startNativeStack } from '../test/stack/native-stack.ts';

const file = process.argv[2];
if (!file) {
  console.error('Usage: npm run test:stack -- <file.json>');
  process.exit(2);
}

const running = await startNativeStack();
await writeFile(file, JSON.stringify(running.addresses, null, 2));
console.error(`Server processes: ${running.pids.join(' ')}`);
console.error(`Run tests with HEDDLE_TEST_STACK=${file}. Ctrl-C stops the servers.`);
await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await running.stop();
await rm(file);
