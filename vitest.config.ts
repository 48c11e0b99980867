import { defineConfig } from 'vitest/config';

const UNIT = 'test/**/*.unit.test.ts';
const HEAVY = 'test/**/*.heavy.test.ts';
const DEV = 'test/stack/dev.test.ts';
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
const heavy = { ...withStack, testTimeout: 300_000 };

/** Each server watches what every other test makes, so more than two files at a time take longer in all. */
const turn = (groupOrder: number, maxWorkers = 2): object => ({ maxWorkers, sequence: { groupOrder } });

export default defineConfig({
  test: {
    teardownTimeout: 60_000,
    projects: [
      { ...common, ...turn(1), name: 'unit', include: [UNIT] },
      {
        ...withStack,
        ...turn(2),
        name: 'stack',
        include: ['test/**/*.test.ts'],
        exclude: [UNIT, HEAVY, DEV, CHAOS],
      },
      { ...heavy, ...turn(3), name: 'heavy', include: [HEAVY] },
      // These two start a whole stack of their own.
      { ...heavy, ...turn(4, 1), name: 'dev', include: [DEV] },
      { ...common, ...turn(5, 1), name: 'chaos', include: [CHAOS], testTimeout: 900_000 },
    ].map((test) => ({ test })),
  },
});
