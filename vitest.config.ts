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
  expect: { poll: { timeout: 60_000, interval: 100 } },
};
const withStack = { ...common, globalSetup: 'test/support/global-setup.ts' };

export default defineConfig({
  test: {
    teardownTimeout: 60_000,
    projects: [
      { test: { ...common, name: 'unit', include: [UNIT], sequence: { groupOrder: 1 } } },
      {
        test: {
          ...withStack,
          name: 'stack',
          include: ['test/**/*.test.ts'],
          exclude: [UNIT, HEAVY, CHAOS],
          maxWorkers: 2,
          sequence: { groupOrder: 2 },
        },
      },
      {
        test: {
          ...withStack,
          name: 'heavy',
          include: [HEAVY],
          testTimeout: 300_000,
          maxWorkers: 1,
          sequence: { groupOrder: 3 },
        },
      },
      {
        test: {
          ...common,
          name: 'chaos',
          include: [CHAOS],
          testTimeout: 900_000,
          sequence: { groupOrder: 4 },
        },
      },
    ],
  },
});
