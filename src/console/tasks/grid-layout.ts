import type { Output } from '../../client/index.ts';
import type { InstanceSummary } from '../../contract/batch/instance.ts';

export type GridRow = Output<'tasks.grid'>['items'][number];

/** The tasks of one group that are on one schedule, and so share their columns. */
export interface GridSection {
  group: string | null;
  schedule: string | null;
  /** The logical time of each column, oldest first. Null before the first, and where the tasks share no times. */
  times: (string | null)[];
  rows: { taskName: string; cells: (InstanceSummary | null)[] }[];
}

/** The last `width` items, with nulls before them if there are fewer. */
function toTheRight<T>(items: T[], width: number): (T | null)[] {
  return [...Array<null>(width).fill(null), ...items].slice(-width);
}

/** A task's second instance for one time, such as a backfill, gets a column of its own. */
function byColumn(instances: InstanceSummary[]): Map<string, InstanceSummary> {
  const seen = new Map<string, number>();
  return new Map(
    instances.map((instance) => {
      const earlier = seen.get(instance.logicalTime) ?? 0;
      seen.set(instance.logicalTime, earlier + 1);
      return [`${instance.logicalTime} ${String(earlier).padStart(3, '0')}`, instance];
    }),
  );
}

function sectionOf(members: GridRow[], width: number): GridSection {
  const { group, schedule } = members[0]!;
  if (schedule === null && members.length > 1) {
    const rows = members.map(({ taskName, instances }) => ({
      taskName,
      cells: toTheRight(instances, width),
    }));
    return { group, schedule, times: toTheRight<string>([], width), rows };
  }
  const placed = members.map(({ taskName, instances }) => ({ taskName, columns: byColumn(instances) }));
  const keys = toTheRight(
    [...new Set(placed.flatMap(({ columns }) => [...columns.keys()]))].toSorted(),
    width,
  );
  return {
    group,
    schedule,
    times: keys.map((key) => key?.split(' ')[0] ?? null),
    rows: placed.map(({ taskName, columns }) => ({
      taskName,
      cells: keys.map((key) => columns.get(key ?? '') ?? null),
    })),
  };
}

export function gridSections(rows: GridRow[], width: number): GridSection[] {
  const sections = new Map<string, GridRow[]>();
  for (const row of rows) {
    const key = JSON.stringify([row.group, row.schedule]);
    sections.set(key, [...(sections.get(key) ?? []), row]);
  }
  return [...sections.values()].map((members) => sectionOf(members, width));
}
