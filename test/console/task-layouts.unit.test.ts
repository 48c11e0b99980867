import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut } from '../../src/console/shared/graph/layout.ts';
import { placed, settled, type Catalog } from '../../src/console/task-editor/choices.ts';
import { gridSections, type GridRow } from '../../src/console/tasks/grid-layout.ts';
import type { InstanceSummary } from '../../src/contract/batch/instance.ts';
import { builtInTypes } from '../../src/features/task-types/mappings.ts';

test('no two cards of a graph overlap, and every arrow points to the right', () => {
  const heights = fc.array(fc.integer({ min: 40, max: 160 }), { minLength: 1, maxLength: 30 });
  const property = fc.property(
    heights,
    fc.array(fc.tuple(fc.nat(29), fc.nat(29)), { maxLength: 30 }),
    (sizes, links) => {
      const boxes = sizes.map((height, index) => ({ id: String(index), width: 200, height }));
      const arrows = links
        .filter(([from, to]) => from < to && to < sizes.length)
        .map(([from, to]) => ({ source: String(from), target: String(to) }));
      const { positions } = layOut(boxes, arrows, 900);
      const cards = boxes.map((box) => ({ ...box, ...positions.get(box.id)! }));
      const overlapping = cards.filter((a) =>
        cards.some(
          (b) => a !== b && Math.abs(a.x - b.x) < 200 && a.y < b.y + b.height && b.y < a.y + a.height,
        ),
      );
      expect(overlapping).toEqual([]);
      expect(
        arrows.filter(({ source, target }) => positions.get(source)!.x >= positions.get(target)!.x),
      ).toEqual([]);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 30 });
});

test('tasks on one schedule share their columns, and a second instance for a time gets its own', () => {
  const row = (taskName: string, schedule: string | null, days: string[]): GridRow => ({
    taskName,
    group: null,
    schedule,
    instances: days.map(
      (day) => ({ id: day, logicalTime: `2026-03-0${day}T00:00:00.000Z` }) as InstanceSummary,
    ),
  });
  const rows = [
    row('a', 'daily', ['1', '2', '2']),
    row('b', null, ['1']),
    row('c', 'daily', ['2', '3']),
    row('d', null, ['5', '6']),
  ];
  const drawn = gridSections(rows, 5).map((section) =>
    section.rows.map(({ cells }) => cells.map((cell) => cell?.id ?? '.').join('')),
  );
  expect(drawn).toEqual([
    ['.122.', '..2.3'],
    ['....1', '...56'],
  ]);
});

const catalog: Catalog = {
  types: builtInTypes().map((type) => ({ ...type, builtIn: true })) as never,
  systems: [{ name: 'lake', type: 'files', description: null, config: { root: 'lake' } }],
  engines: [
    { name: 'embedded', type: 'embedded' },
    { name: 'cluster', type: 'flink' },
  ],
  runtimes: [
    { name: 'default', systems: [] },
    { name: 'near', systems: ['lake'] },
    { name: 'far', engine: 'cluster', systems: ['*'] },
  ],
};

test('a change of type drops the source that it has no use for, and moves the task to an engine that runs it', () => {
  const copy = placed(
    {
      name: 'a',
      type: 'copy',
      source: { system: 'lake', format: 'binary' },
      target: { system: 'lake', format: 'binary' },
    },
    catalog,
  );
  expect(copy.runtime).toBe('near');
  expect(settled({ ...copy, type: 'sql' }, catalog)).toEqual({
    name: 'a',
    type: 'sql',
    target: { system: 'lake', format: 'csv' },
    runtime: 'far',
  });
});
