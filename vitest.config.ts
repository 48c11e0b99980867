import { defineConfig } from 'vitest/config';

const UNIT = 'test/**/*.unit.test.ts';
const HEAVY = 'test/**/*.heavy.test.ts';
const CHAOS = 'test/chaos/*.test.ts';

const common = {
  // Keeps the AWS SDK from looking for credentials at a metadata address.
  env: { AWS_EC2_METADATA_DISABLED: 'true' },
  // Loading the server's libraries anew for each file would take minutes in all.
  isolate: false,
  unstubEnvs: true,
  testTimeout: 120_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 60_000, interval: 150 } },
};
const withStack = { ...common, globalSetup: 'test/support/global-setup.ts' };
/** One more than there are cores in CI, since these tests spend much of their time waiting. */
const together = { maxWorkers: 3, sequence: { groupOrder: 1 } };

export default defineConfig({
  test: {
    teardownTimeout: 60_000,
    projects: [
      { test: { ...common, name: 'unit', include: [UNIT], ...together } },
      {
        test: {
          ...withStack,
          name: 'stack',
          include: ['test/**/*.test.ts'],
          exclude: [UNIT, HEAVY, CHAOS],
          ...together,
        },
      },
      {
        test: {
          ...withStack,
          name: 'heavy',
          include: [HEAVY],
          testTimeout: 300_000,
          maxWorkers: 1,
          sequence: { groupOrder: 2 },
        },
      },
      {
        test: {
          ...common,
          name: 'chaos',
          include: [CHAOS],
          testTimeout: 900_000,
          sequence: { groupOrder: 3 },
        },
      },
    ],
  },
});
