import { scheduleKind, type Schedule, type ScheduleSpec } from '../../contract/batch/schedule.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { retentionLoop } from '../history/index.ts';
import type { Resource, Resources, ResourceSet } from '../resources/index.ts';
import { TickStore } from './store.ts';
import { checkTiming, previewOf } from './ticks.ts';

export type { Cursor } from './store.ts';
export { checkTiming, ticksBetween } from './ticks.ts';

/** When the timing was last changed or switched on. No tick before it counts as missed. */
interface ScheduleControl {
  since: Date;
}
export type ScheduleResource = Resource<ScheduleSpec, ScheduleControl>;

const timingOf = ({ cron, at, timeZone, disabled = false }: ScheduleSpec): string =>
  JSON.stringify([cron, at, timeZone, disabled]);

export class Schedules {
  readonly set: ResourceSet<ScheduleSpec, Schedule, ScheduleControl>;
  readonly ticks: TickStore;
  readonly #platform: Platform;

  constructor(platform: Platform, resources: Resources) {
    const { clock, db } = platform;
    this.#platform = platform;
    this.ticks = new TickStore(db);
    this.set = resources.register<ScheduleSpec, Schedule, ScheduleControl>({
      kind: scheduleKind,
      destinations: () => null,
      prepare: (spec, { previous }) => ({
        spec,
        control:
          previous && timingOf(previous.masked) === timingOf(spec)
            ? previous.control
            : { since: clock.now() },
      }),
      check: async (spec) => checkTiming(spec, clock.now()),
      present: async (schedules) => {
        const cursors = await this.ticks.cursors();
        return schedules.map(({ id, masked, common }) => ({
          ...masked,
          ...common,
          ...previewOf(masked, clock.now()),
          ...(masked.disabled && { nextTicks: [] }),
          lastTick: cursors.get(id)?.through.toISOString() ?? null,
        }));
      },
    });
  }

  feature(): Feature {
    const { clock } = this.#platform;
    const expire = async (before: Date): Promise<void> =>
      this.ticks.expire(
        before,
        (await this.set.all()).map(({ id }) => id),
      );
    return {
      prepare: () => this.ticks.prepare(),
      loops: [retentionLoop('tick-expiry', this.#platform, expire)],
      handlers: {
        'schedules.ticks': async ({ params, query }) =>
          this.ticks.list((await this.set.get(params.name)).id, query),
        'schedules.preview': ({ body }) => {
          checkTiming(body, clock.now());
          return previewOf(body, clock.now());
        },
      },
    };
  }
}
