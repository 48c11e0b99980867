import { readFile } from 'node:fs/promises';
import type { TestProject } from 'vitest/node';
import { startNativeStack } from '../stack/native-stack.ts';
import type { RunningStack } from '../stack/running-stack.ts';
import type { TestStack } from './stack.ts';

async function joinRunningStack(file: string): Promise<RunningStack> {
  const addresses = JSON.parse(await readFile(file, 'utf8')) as TestStack;
  await fetch(addresses.connectUrl, { signal: AbortSignal.timeout(60_000) }).catch((cause: unknown) => {
    throw new Error(`The servers in ${file} do not answer. Start them: npm run test:stack -- ${file}`, {
      cause,
    });
  });
  return { addresses, stop: async () => {} };
}

async function chooseStack(choice = process.env.HEDDLE_TEST_STACK): Promise<RunningStack> {
  if (!choice) return startNativeStack();
  if (choice === 'docker') return (await import('../stack/docker-stack.ts')).startDockerStack();
  return joinRunningStack(choice);
}

/** Runs for each project that has tests to run. The first starts the stack and provides it to all of them. */
export default async function setup({ vitest }: TestProject) {
  if (vitest.getProvidedContext().stack) return undefined;
  const running = await chooseStack();
  vitest.provide('stack', running.addresses);
  return () => running.stop();
}
