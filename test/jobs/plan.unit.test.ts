import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Access } from '../../src/contract/engines.ts';
import type { DesiredState } from '../../src/contract/jobs/job.ts';
import type { Step } from '../../src/features/jobs/job-engine.ts';
import {
  isSettled,
  NOTHING_APPLIED,
  plan,
  type Applied,
  type Desired,
} from '../../src/features/jobs/plan.ts';
import { nextRestart } from '../../src/features/job-policies/restart-schedule.ts';

/** A job and an engine that does as it is told. `losses` counts the times that counters were destroyed while they moved. */
class World {
  desired: Desired = {
    revision: 1,
    orders: { config: 0, state: 0, restart: 0 },
    held: false,
    state: 'RUNNING',
    onlyFailed: false,
    managed: true,
    deleted: false,
  };
  applied: Applied = NOTHING_APPLIED;
  connector: { revision: number; state: DesiredState; fresh: boolean } | undefined;
  steps: Step['name'][] = [];
  access: Access = 'manage';
  losses = 0;
  now = 0;

  order(kind: 'edit' | 'restart' | DesiredState) {
    const { desired } = this;
    const bump = (name: 'state' | 'restart') => ({ ...desired.orders, [name]: desired.orders[name] + 1 });
    if (kind === 'edit') this.desired = { ...desired, revision: desired.revision + 1 };
    else if (kind === 'restart') this.desired = { ...desired, orders: bump('restart') };
    else this.desired = { ...desired, state: kind, orders: bump('state') };
  }

  /** With `crash`, the step is carried out and Heddle dies before it can record that. */
  sweep(crash = false) {
    const { connector, desired, access } = this;
    const tasks =
      connector?.state === 'STOPPED'
        ? []
        : [{ id: 0, state: connector?.state ?? '', worker: null, trace: null }];
    const { applied, next } = plan({
      desired,
      access,
      applied: this.applied,
      observed: connector && { state: connector.state, status: connector.state, tasks },
      configMatches: connector?.revision === desired.revision,
      counts:
        !connector || connector.state === 'STOPPED'
          ? 'safe'
          : connector.state === 'RUNNING'
            ? 'moving'
            : connector.fresh
              ? 'fresh'
              : 'drained',
      postponed: [],
      now: (this.now += 200),
    });
    this.applied = next && !crash ? next.applied : applied;
    if (next) this.#carryOut(next.step);
  }

  #carryOut(step: Step) {
    this.steps.push(step.name);
    if (step.name === 'create')
      return void (this.connector = { revision: this.desired.revision, state: step.state, fresh: true });
    const connector = this.connector!;
    if (step.name === 'pause') connector.state = 'PAUSED';
    else if (step.name === 'resume') Object.assign(connector, { state: 'RUNNING', fresh: false });
    else {
      if (connector.state === 'RUNNING') this.losses++;
      connector.fresh = true;
      if (step.name === 'configure') connector.revision = this.desired.revision;
      if (step.name === 'stop') connector.state = 'STOPPED';
      if (step.name === 'delete') this.connector = undefined;
    }
  }

  settle() {
    for (let sweeps = 0; sweeps < 300 && !isSettled(this.desired, this.applied); sweeps++) this.sweep();
  }
}

const events = fc.array(
  fc.constantFrom(
    ...(['edit', 'restart', 'RUNNING', 'PAUSED', 'STOPPED', 'sweep', 'sweep', 'crash'] as const),
  ),
  { maxLength: 30, size: 'max' },
);

function play(world: World, sequence: ('edit' | 'restart' | DesiredState | 'sweep' | 'crash')[]) {
  for (const event of sequence) {
    if (event === 'sweep' || event === 'crash') world.sweep(event === 'crash');
    else world.order(event);
  }
  world.settle();
}

it('brings the engine to the spec and the desired state after any orders and crashes, and never loses counters', () => {
  const property = fc.property(events, (sequence) => {
    const world = new World();
    play(world, sequence);
    expect(isSettled(world.desired, world.applied)).toBe(true);
    expect(world.connector).toMatchObject({ revision: world.desired.revision, state: world.desired.state });
    expect(world.losses).toBe(0);
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});

it.each([
  ['observe', []],
  ['operate', ['restart']],
] as const)('takes no step beyond the access %s, whatever was ordered before', (access, allowed) => {
  const property = fc.property(events, (sequence) => {
    const world = new World();
    world.settle();
    Object.assign(world, { access, steps: [] });
    play(world, sequence);
    expect(world.steps.filter((step) => !(allowed as readonly string[]).includes(step))).toEqual([]);
    expect(isSettled(world.desired, world.applied)).toBe(true);
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

it('leaves a change made on the engine alone', () => {
  const world = new World();
  world.settle();
  Object.assign(world.connector!, { revision: 99, state: 'PAUSED' });
  world.sweep();
  world.connector = undefined;
  world.sweep();
  expect(world.steps).toEqual(['create']);
});

it('doubles the delay of automatic restarts up to the longest, and starts again after a recovery', () => {
  const policy = { maxAttempts: 4, delaySeconds: 10, maxDelaySeconds: 30 };
  const failure = { since: '2026-01-01T00:00:00.000Z', revision: 1, order: 5 };
  const after = (attempt: number, date = failure.since) => {
    const next = nextRestart(policy, failure, { attempt, date, cause: '', tasks: [], revision: 1, order: 5 });
    return next === 'gaveUp' ? next : (next.due.getTime() - Date.parse(failure.since)) / 1000;
  };
  expect([0, 1, 2, 3, 4].map((attempt) => after(attempt))).toEqual([10, 20, 30, 30, 'gaveUp']);
  expect(after(4, '2025-12-31T23:00:00.000Z')).toBe(10);
});
