// Stops a topic's ends at points where a run through the API cannot be held.
import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { pino } from 'pino';
import { expect, test, type TestContext } from 'vitest';
import type { TaskTarget } from '../../src/contract/batch/ends/index.ts';
import type { FileSource, FileTarget, LoadContext, LoadOrder } from '../../src/features/loads/index.ts';
import type { Schemas } from '../../src/features/schemas/index.ts';
import { topicDriver } from '../../src/features/topic-loads/index.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { unique } from '../support/heddle.ts';
import { scratchDir, stack } from '../support/stack.ts';
import { idsOf, orders, produce } from '../transforms/fixtures.ts';

const kafka = useKafka();
const withoutRegistry = { registries: { find: async () => null } } as unknown as Schemas;
const driver = topicDriver(withoutRegistry, pino({ level: 'silent' }));

const lines = (rows: object[]) => Readable.from(rows.map((row) => `${JSON.stringify(row)}\n`));

function opening(order: Partial<LoadOrder>, context: Partial<LoadContext> = {}) {
  const { signal } = new AbortController();
  return {
    system: { name: 'default', type: 'kafka' as const, config: { brokers: stack().kafkaBrokers } },
    order: order as LoadOrder,
    context: { signal, scratchDir: scratchDir(), log() {}, progress() {}, ...context } as LoadContext,
  };
}

/** Opens the executions of one task. */
function executions({ onTestFinished }: TestContext, end: Omit<TaskTarget, 'system'>) {
  const taskId = unique('task');
  return (instanceId: string, fence: number, slot = 0) => {
    const target = driver.target!({ system: 'default', ...end }, opening({ taskId, slot })) as FileTarget;
    onTestFinished(() => target.close());
    return {
      settle: (id = instanceId) => target.settle(id),
      stage: (rows: object[]) => target.stage(lines(rows), {}),
      commit: (mark: string | null = null) => target.commit({ taskId, instanceId, fence, mark }),
      close: () => target.close(),
    };
  };
}

test.concurrent(
  'a runner that wakes after a takeover cannot commit, and no row is doubled',
  async (context) => {
    const topic = await kafka.topic({ partitions: 2 });
    const open = executions(context, { topic, key: ['id'] });
    const [frozen, next] = [open('a', 1), open('a', 2)];
    await frozen.settle();
    await frozen.stage(orders(1, 3));
    expect(await idsOf(kafka.cluster, topic)).toEqual([]);

    expect(await next.settle()).toBeNull();
    await next.stage(orders(1, 3));
    await expect(frozen.commit()).rejects.toThrow('another run has taken over');
    await frozen.close();
    await next.commit('7');

    expect(await idsOf(kafka.cluster, topic)).toEqual([1, 2, 3]);
    expect(await open('a', 3).settle()).toMatchObject({ instanceId: 'a', fence: 2, mark: '7' });
  },
);

test.concurrent(
  'a receipt outlasts those of later instances, with a mark too long for Kafka',
  async (context) => {
    const open = executions(context, { topic: await kafka.topic() });
    for (const [index, instanceId] of ['a', 'b', 'c'].entries()) {
      const execution = open(instanceId, index + 1);
      expect(await execution.settle()).toBeNull();
      await execution.stage([]);
      await execution.commit('9'.repeat(5000));
    }
    expect(await open('d', 4).settle('a')).toMatchObject({ instanceId: 'a', fence: 1 });
  },
);

test.concurrent(
  'instances in two slots write side by side, and one that fails leaves nothing',
  async (context) => {
    const topic = await kafka.topic();
    const open = executions(context, { topic });
    const [failing, sound] = [open('a', 1, 0), open('b', 2, 1)];
    await failing.settle();
    await failing.stage(orders(1, 2));
    await sound.settle();
    await sound.stage(orders(3, 2));
    await sound.commit();
    await failing.close();
    await context.expect.poll(() => idsOf(kafka.cluster, topic)).toEqual([3, 4]);
  },
);

test.concurrent(
  "batches fit a topic's small max.message.bytes, and a larger row is refused",
  async (context) => {
    const topic = await kafka.topic({ settings: { 'max.message.bytes': '2000' } });
    const open = executions(context, { topic });
    const first = open('a', 1);
    await first.settle();
    expect(await first.stage(orders(1, 300))).toMatchObject({ rows: 300 });
    await first.commit();
    expect(await idsOf(kafka.cluster, topic)).toEqual(orders(1, 300).map(({ id }) => id));

    const second = open('b', 2);
    await second.settle();
    await expect(second.stage([{ text: 'x'.repeat(3000) }])).rejects.toMatchObject({
      code: 'invalid',
      message: expect.stringContaining('max.message.bytes'),
    });
  },
);

test.concurrent(
  'a source reads up to where the topic ended, and says when retention overtakes it',
  async () => {
    const topic = await kafka.topic();
    await produce(kafka.cluster, topic, orders(0, 5));
    const said: string[] = [];
    // The source asks for the registry once it has chosen its offsets.
    const meanwhile = async () => {
      await kafka.trim(topic, 2);
      await produce(kafka.cluster, topic, orders(5, 5));
      return null;
    };
    const slow = topicDriver(
      { registries: { find: meanwhile } } as unknown as Schemas,
      pino({ level: 'silent' }),
    );
    const log = (_level: string, message: string) => void said.push(message);
    const source = slow.source({ system: 'default', topic }, opening({}, { log })) as FileSource;
    const { files, mark } = await source.read().finally(() => source.close());

    expect((await readFile(files[0]!.path, 'utf8')).match(/(?<="id":)\d+/g)).toEqual(['2', '3', '4']);
    expect(JSON.parse(mark!.value)).toMatchObject({ 0: 5 });
    expect(said).toEqual([`Offsets 0 to 1 of partition 0 of ${topic} were deleted before they were read.`]);
  },
);
