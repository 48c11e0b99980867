// Keeps the tests' servers running, so that a test run with HEDDLE_TEST_STACK=<file> starts at once.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { startNativeStack } from '../test/stack/native-stack.ts';

const file = process.argv[2];
if (!file) {
  console.error('Usage: npm run test:stack -- <file.json>');
  process.exit(2);
}

// The file of a stack that died is still there, and its ports are used again.
const running = await startNativeStack(
  existsSync(file) ? JSON.parse(await readFile(file, 'utf8')) : undefined,
);
await writeFile(file, JSON.stringify(running.addresses, null, 2));
console.error(`Server processes: ${running.pids.join(' ')}`);
console.error(`Run tests with HEDDLE_TEST_STACK=${file}. Ctrl-C stops the servers.`);
await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await running.stop();
await rm(file);
