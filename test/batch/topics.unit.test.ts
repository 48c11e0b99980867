import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isSupersededBy, jobIdOf } from '../../src/features/flink-batch/job-id.ts';
import { isoOf, nanosOf } from '../../src/features/loads/instants.ts';
import { markAfter, parseMark, resume } from '../../src/features/topic-loads/marks.ts';
import { linesOf } from '../../src/platform/lines.ts';

const seeded = { seed: 7 };

it("runs that go on from a topic's mark read each offset once, or say that it is gone", () => {
  const change = fc.record({ written: fc.nat(5), deleted: fc.nat(5), hidden: fc.nat(2) });
  const history = fc.array(fc.array(change, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 8 });
  const property = fc.property(history, (runs) => {
    const logs: Parameters<typeof resume>[2] = [];
    const covered: number[][] = [];
    let mark = '{}';
    for (const changes of runs) {
      changes.forEach(({ written, deleted, hidden }, partition) => {
        const log = (logs[partition] ??= { topic: 't', partition, start: 0, end: 0, latest: 0 });
        covered[partition] ??= [];
        log.latest += written;
        log.end = Math.max(log.end, log.latest - hidden);
        log.start = Math.min(log.start + deleted, log.end);
      });
      const { spans, losses } = resume(parseMark(mark), 'id', logs);
      const lost = losses.map((loss) => loss.match(/\d+/g)!.map(Number));
      const read = spans.map(({ start, end, partition }) => [start, end - 1, partition]);
      for (const [first, last, partition] of [...lost, ...read])
        for (let offset = first!; offset <= last!; offset++) covered[partition!]!.push(offset);
      mark = markAfter('id', spans);
    }
    expect(covered).toEqual(logs.map(({ end }) => [...Array(end).keys()]));
  });
  fc.assert(property, seeded);
});

it('a time keeps every nanosecond as text, and a day that does not exist is none', () => {
  const nanos = fc.bigInt(-62_135_596_800n * 10n ** 9n, 253_402_300_799n * 10n ** 9n);
  const whole = nanos.map((time) => time - (time % 10n ** 10n));
  fc.assert(
    fc.property(fc.oneof(nanos, whole), (time) => nanosOf(isoOf(time)) === time),
    seeded,
  );
  expect(nanosOf('1970-01-01 01:00:00.5+01')).toBe(500_000_000n);
  expect(['2023-02-30', '01.02.2023', ''].map(nanosOf)).toEqual([null, null, null]);
});

it('lines are the same wherever their chunks were cut', async () => {
  const piece = fc.string({ unit: fc.constantFrom('\n', '\r', '\u2028', 'é', 'a'), maxLength: 6 });
  const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
    const lines = [];
    for await (const some of linesOf(Readable.from(pieces))) lines.push(...some.map(String));
    expect(lines).toEqual(pieces.join('').split('\n').filter(Boolean));
  });
  await fc.assert(property, seeded);
});

it('an execution supersedes only the earlier Flink jobs of its own task and slot', () => {
  const execution = fc.record({ taskId: fc.constantFrom('a', 'b'), slot: fc.nat(1), fence: fc.nat(2 ** 31) });
  const property = fc.property(execution, execution, (own, other) => {
    const isEarlier = own.taskId === other.taskId && own.slot === other.slot && other.fence < own.fence;
    expect(jobIdOf(own)).toMatch(/^[0-9a-f]{32}$/);
    expect([other, own].map(jobIdOf).map(isSupersededBy(jobIdOf(own)))).toEqual([isEarlier, false]);
  });
  fc.assert(property, seeded);
});
