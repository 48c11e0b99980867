import { describe, expect, it } from 'vitest';
import { dueSubjects } from '../../src/features/schemas/sweep.ts';

const names = Array.from({ length: 1400 }, (_, n) => `s${n}`);

function sweeps(count: number, busy: string[]) {
  const readOrder = new Set(names);
  return Array.from({ length: count }, () => {
    const due = dueSubjects({ wanted: new Set(names), gone: [], busy: new Set(busy) }, readOrder);
    for (const subject of due) readOrder.delete(subject);
    for (const subject of due) readOrder.add(subject);
    return due;
  });
}

describe('the subjects that a sweep reads', () => {
  it('are at most 30 of an unchanged registry, and all of them within 70 sweeps', () => {
    const read = sweeps(70, names.slice(-300));
    expect(Math.max(...read.map((due) => due.length))).toBeLessThanOrEqual(30);
    expect(new Set(read.flat()).size).toBe(1400);
  });

  it('include, each time, the few whose topics are being written', () => {
    for (const due of sweeps(5, ['s900', 's1399']))
      expect(due).toEqual(expect.arrayContaining(['s900', 's1399']));
  });

  it('start with those that are new or gone', () => {
    const due = dueSubjects(
      { wanted: new Set([...names, 'new']), gone: ['gone'], busy: new Set() },
      new Set(names),
    );
    expect(due.slice(0, 2)).toEqual(['new', 'gone']);
  });
});
