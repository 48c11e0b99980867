import { describe, expect, it } from 'vitest';
import { jsonLines, useJobs } from '../jobs/fixtures.ts';
import { useHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { addRule, fastClock } from './fixtures.ts';

const clock = fastClock();
const jobs = useJobs();
const heddle = useHeddle({ connect: true, clock });

async function setEngine(url: string) {
  const body = { type: 'connect' as const, config: { url, metricsUrls: [stack().jolokiaUrl] } };
  await heddle.api.call('engines.put', { params: { name: 'default' }, body });
}

describe('a rule about jobs', () => {
  it('fires with the cause of a failure, holds while the engine is unreachable, and clears after the repair', async () => {
    const topic = await jobs.kafka.topic();
    await jobs.produce(topic, ['broken']);
    const spec = jobs.sink(topic);
    const { name } = await heddle.api.call('jobs.create', { body: spec });
    const { alerts } = await addRule(heddle, { condition: { type: 'job-failed', jobs: [name] } });
    const engine = await addRule(heddle, { condition: { type: 'unreachable', sources: ['connect'] } });
    await expect.poll(alerts).toMatchObject([
      {
        state: 'FIRING',
        subject: { job: name, engine: 'default' },
        summary: expect.stringContaining('Unrecognized token'),
      },
    ]);

    await setEngine('http://127.0.0.1:1');
    await expect.poll(engine.alerts).toMatchObject([{ state: 'FIRING', subject: { engine: 'default' } }]);
    await expect.poll(alerts).toMatchObject([{ state: 'FIRING', unknownSince: expect.any(String) }]);
    await setEngine(stack().connectUrl);
    await expect.poll(engine.alerts).toMatchObject([{ resolution: 'cleared' }]);

    await heddle.api.call('jobs.put', {
      params: { name },
      body: { ...spec, jobConfig: { deadLetters: true } },
    });
    await expect.poll(alerts).toMatchObject([{ resolution: 'cleared' }]);
  });

  it('fires on the share of bad rows, and clears when they have left the window', async () => {
    const topic = await jobs.kafka.topic();
    await jobs.produce(topic, jsonLines(100, { isBroken: (id) => id >= 93 }));
    const body = jobs.sink(topic, { jobConfig: { deadLetters: true } });
    const { name } = await heddle.api.call('jobs.create', { body });
    const { alerts } = await addRule(heddle, {
      condition: { type: 'bad-rows', abovePercent: 5, jobs: [name] },
    });
    await expect
      .poll(alerts)
      .toMatchObject([{ summary: `Job ${name} rejected 7 of 100 rows (7%) in 5 minutes.` }]);
    clock.skip(301);
    await expect.poll(alerts).toMatchObject([{ resolution: 'cleared' }]);
  });
});
