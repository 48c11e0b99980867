import { afterAll, expect, it } from 'vitest';
import { startWorker } from '../../src/stack/index.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { scratchDir, stack } from '../support/stack.ts';
import { openLetters, range, usePayments } from './payments.ts';

const payments = usePayments();
let worker: Awaited<ReturnType<typeof startWorker>> | undefined;
afterAll(() => worker?.stop());

const heddle = useHeddle(async () => {
  const properties = { 'offset.flush.interval.ms': '3600000' };
  worker = await startWorker({
    dir: scratchDir(),
    brokers: stack().kafkaBrokers,
    group: unique('workers'),
    properties,
  });
  return { settings: { HEDDLE_CONNECT_URL: worker.url } };
});

it('finds rejected rows on a worker that seldom commits, the last record of a partition included', async () => {
  const { name, ids } = await payments.create(
    heddle.api,
    [[...range(1, 5), -6], [-7, ...range(8, 5)], range(13, 5)],
    {
      // The sink reports a failure with the batch after it, so there has to be one.
      config: { 'consumer.override.max.poll.records': 6 },
      jobConfig: { setAsideRejectedRows: true, maxBadRows: 5 },
    },
  );
  await expect.poll(ids).toEqual(range(1, 17).filter((id) => id !== 6 && id !== 7));
  expect(await openLetters(heddle.api, name)).toEqual(['0:5', '1:0']);
});
