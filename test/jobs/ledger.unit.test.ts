import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { advanceLedger, type Ledger, type Reading } from '../../src/features/connect/counting/ledger.ts';
import type { Origin } from '../../src/features/connect/counting/offset-tally.ts';

interface Task {
  state: 'RUNNING' | 'PAUSED' | 'FAILED';
  epoch: number;
  seen: number;
  rows: number;
  bad: number;
  position: number;
  committed: number | null;
  /** Whether each record of its partition is bad. */
  log: boolean[];
}

/** A tolerant sink with one task for each partition, and Heddle's sweeps of it. */
class SimulatedSink {
  readonly tasks: Task[];
  readonly #letters: Origin[] = [];
  readonly #agent: 'epochs' | 'plain' | 'none';
  #ledger: Ledger | undefined;
  #exists = false;

  constructor(agent: 'epochs' | 'plain' | 'none') {
    this.#agent = agent;
    this.tasks = [0, 1].map(() => ({
      state: 'RUNNING',
      epoch: 1,
      seen: 0,
      rows: 0,
      bad: 0,
      position: 0,
      committed: null,
      log: [],
    }));
    this.sweep();
    this.#exists = true;
  }

  process(id: number, count: number) {
    const task = this.tasks[id]!;
    for (
      ;
      count > 0 && task.state === 'RUNNING' && task.position < task.log.length;
      count--, task.position++
    ) {
      task.seen++;
      task[task.log[task.position] ? 'bad' : 'rows']++;
      if (task.log[task.position]) this.#letters.push([`t/${id}`, task.position]);
    }
  }

  commit(id: number) {
    const task = this.tasks[id]!;
    if (task.state !== 'FAILED' && task.position > 0) task.committed = task.position;
  }

  restart(id: number) {
    const task = this.tasks[id]!;
    const state = task.state === 'PAUSED' ? 'PAUSED' : 'RUNNING';
    Object.assign(task, {
      state,
      epoch: task.epoch + 1,
      seen: 0,
      rows: 0,
      bad: 0,
      position: task.committed ?? 0,
    });
  }

  sweep({ agentDown = false, kafkaDown = false } = {}) {
    const tasks = this.#exists ? [...this.tasks.entries()] : [];
    const failed = tasks.filter(([, task]) => task.state === 'FAILED').length;
    const paused = tasks.every(([, task]) => task.state === 'PAUSED');
    const epochOf = ({ state, epoch }: Task) =>
      this.#agent === 'epochs' && state !== 'FAILED' ? epoch : null;
    const reading: Reading = {
      status: this.#exists
        ? failed === 2
          ? 'FAILED'
          : failed === 1
            ? 'DEGRADED'
            : paused
              ? 'PAUSED'
              : 'RUNNING'
        : undefined,
      isSink: true,
      tolerant: true,
      mayDrop: false,
      held: null,
      counters:
        this.#agent === 'none'
          ? null
          : {
              allAgentsRead: !agentDown,
              states: new Map(tasks.map(([id, { state }]) => [id, state])),
              tasks: new Map(
                (agentDown ? [] : tasks).map(([id, task]) => [
                  id,
                  { seen: task.seen, rows: task.rows, bad: task.bad, epoch: epochOf(task) },
                ]),
              ),
            },
      offsets: kafkaDown
        ? null
        : {
            complete: true,
            sparse: false,
            partitions: this.tasks.map(({ committed, log }, id) => ({
              partition: `t/${id}`,
              position: committed,
              start: 0,
              end: log.length,
            })),
            deadLetters: { topic: 'letters', next: {}, behind: false, origins: this.#letters.splice(0) },
          },
    };
    const { ledger, totals } = advanceLedger(this.#ledger, reading);
    // The ledger is stored as JSON between sweeps.
    this.#ledger = JSON.parse(JSON.stringify(ledger));
    return totals;
  }
}

const task = fc.integer({ min: 0, max: 1 });
const event = fc.oneof(
  fc.tuple(fc.constant('produce' as const), task, fc.array(fc.boolean(), { maxLength: 6 })),
  fc.tuple(fc.constant('process' as const), task, fc.integer({ min: 1, max: 8 })),
  fc.tuple(fc.constantFrom(...(['commit', 'restart', 'crash', 'fail', 'pause', 'resume'] as const)), task),
  fc.tuple(
    fc.constant('sweep' as const),
    fc.constantFrom({}, {}, {}, { agentDown: true }, { kafkaDown: true }),
  ),
);
type Event = typeof event extends fc.Arbitrary<infer T> ? T : never;

function play(sink: SimulatedSink, happening: Event) {
  if (happening[0] === 'sweep') return void sink.sweep(happening[1]);
  const id = happening[1];
  const own = sink.tasks[id]!;
  if (happening[0] === 'produce') own.log.push(...happening[2]);
  else if (happening[0] === 'process') sink.process(id, happening[2]);
  else if (happening[0] === 'fail') own.state = 'FAILED';
  else if (happening[0] === 'pause' || happening[0] === 'resume') {
    if (own.state !== 'FAILED') own.state = happening[0] === 'pause' ? 'PAUSED' : 'RUNNING';
  } else {
    if (happening[0] !== 'crash') sink.commit(id);
    if (happening[0] !== 'commit') sink.restart(id);
  }
}

describe.each(['epochs', 'plain', 'none'] as const)('the ledger of a sink, with the agent "%s"', (agent) => {
  it('ends at the true counts, whatever restarts, failures and outages came between the sweeps', () => {
    const property = fc.property(fc.array(event, { maxLength: 80, size: 'max' }), (events) => {
      const sink = new SimulatedSink(agent);
      for (const happening of events) play(sink, happening);
      for (const [id, own] of sink.tasks.entries()) {
        if (own.state === 'FAILED') sink.restart(id);
        own.state = 'RUNNING';
        sink.process(id, Infinity);
        sink.commit(id);
      }
      sink.sweep();
      const records = sink.tasks.flatMap(({ log }) => log);
      const rowsBad = records.filter(Boolean).length;
      expect(sink.sweep()).toMatchObject({
        rows: records.length - rowsBad,
        rowsBad,
        doubt: null,
        flaw: null,
      });
    });
    fc.assert(property, { seed: 993, numRuns: 1500 });
  });
});

describe('the ledger of a source', () => {
  const reading = (written: number | undefined, end: number, epoch: number, state = 'RUNNING'): Reading => ({
    status: written === undefined ? undefined : (state as 'RUNNING'),
    isSink: false,
    tolerant: false,
    mayDrop: false,
    held: null,
    counters: {
      allAgentsRead: true,
      states: new Map(written === undefined ? [] : [[0, state]]),
      tasks: new Map(written === undefined ? [] : [[0, { seen: written, rows: written, bad: 0, epoch }]]),
    },
    offsets: {
      complete: true,
      sparse: false,
      deadLetters: null,
      partitions: [{ partition: 't/0', position: end, start: end, end }],
    },
  });
  const totalsAfter = (...readings: Reading[]) => {
    let count = advanceLedger(undefined, reading(undefined, 50, 0));
    for (const next of readings) count = advanceLedger(count.ledger, next);
    return count.totals;
  };

  it('is exact across a restart that it was paused for, whoever else writes the topic', () => {
    const totals = totalsAfter(
      reading(100, 400, 1, 'PAUSED'),
      reading(0, 500, 2, 'PAUSED'),
      reading(30, 600, 2),
    );
    expect(totals).toMatchObject({ rows: 130, flaw: null, doubt: null });
  });

  it('finds a reset behind a counter that has passed its old value, and closes the gap as an estimate', () => {
    expect(totalsAfter(reading(100, 150, 1), reading(120, 290, 2))).toMatchObject({
      rows: 240,
      flaw: expect.any(String),
    });
  });

  it("is an estimate after an unordered restart, as the old task's last records may arrive after the topic agreed", () => {
    const totals = totalsAfter(reading(100, 150, 1), reading(120, 270, 2), reading(120, 279, 2));
    expect(totals).toMatchObject({ rows: 220, flaw: expect.any(String) });
  });
});
