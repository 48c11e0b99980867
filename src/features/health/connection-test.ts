import type { ConnectionCheck, ConnectionTest } from '../../contract/connection.ts';
import { HeddleError, messageOf } from '../../platform/errors.ts';

/** Runs checks side by side. Each gives what it found, or throws. */
export async function testConnection(
  checks: Record<string, (() => Promise<string>) | undefined>,
): Promise<ConnectionTest> {
  const run = async (name: string, check: () => Promise<string>): Promise<ConnectionCheck> => {
    try {
      return { name, passed: true, detail: await check(), hint: null };
    } catch (error) {
      return {
        name,
        passed: false,
        detail: messageOf(error),
        hint: (error instanceof HeddleError && error.hint) || null,
      };
    }
  };
  const results = await Promise.all(
    Object.entries(checks).flatMap(([name, check]) => (check ? run(name, check) : [])),
  );
  return { passed: results.every(({ passed }) => passed), checks: results };
}
