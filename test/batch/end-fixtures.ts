import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import type { SystemSpec, SystemType } from '../../src/contract/systems.ts';
import type { Findings, LoadContext, LoadOrder, Opening } from '../../src/features/loads/index.ts';
import { HeddleError } from '../../src/platform/errors.ts';

/** An empty folder until the file's tests end. */
export function useFolder(): string {
  const dir = mkdtempSync(join(tmpdir(), 'heddle-ends-'));
  afterAll(() => rm(dir, { recursive: true, force: true }));
  return dir;
}

/** What a runner gives a driver, for tests that stop an execution at a step of their choice. */
export function openingOf<T extends SystemType>(
  system: SystemSpec<T>,
  order: Partial<LoadOrder>,
  scratchDir: string,
) {
  const logs: string[] = [];
  const findings: Partial<Findings> = {};
  const cancel = new AbortController();
  const context: Partial<LoadContext> = {
    signal: cancel.signal,
    scratchDir,
    log: (level, message) => logs.push(`${level}: ${message}`),
    report: (found) => Object.assign(findings, found),
  };
  return { ...({ system, order, context } as Opening<T>), logs, findings, cancel };
}

export async function failureOf(work: Promise<unknown>): Promise<HeddleError> {
  const outcome = await work.catch((error: unknown) => error);
  if (outcome instanceof HeddleError) return outcome;
  throw outcome instanceof Error ? outcome : new Error(`It did not fail: ${JSON.stringify(outcome)}`);
}
