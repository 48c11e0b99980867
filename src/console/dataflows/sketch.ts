import { Operator, operatorLimits } from '../../contract/batch/dataflow-operators.ts';
import type { Sketch } from '../../contract/batch/dataflows.ts';
import { readFields } from '../shared/forms/json-field.tsx';
import { choicesOf, isFields, withKey, type Fields, type JsonSchema } from '../shared/json-schema.ts';

/** The schema of each type of operator. */
export const variants = new Map(
  (Operator as JsonSchema).oneOf!.map((variant) => [choicesOf(variant.properties!.type)[0]!, variant]),
);

export function variantOf({ type }: Fields): JsonSchema | undefined {
  return variants.get(type as string);
}

/** How many inputs an operator can take. */
export function capacityOf(operator: Fields): number {
  const from = variantOf(operator)?.properties!.from as { maxItems?: number } | undefined;
  return from ? (from.maxItems ?? 1) : 0;
}

/** The names in `from`. The side of a join that is still to choose is ''. */
export function slotsOf({ from }: Fields): string[] {
  return [from].flat().filter((name) => typeof name === 'string');
}

export function withSlots(operator: Fields, slots: string[]): Fields {
  const kept = capacityOf(operator) === 2 ? slots : slots.filter(Boolean);
  const from = capacityOf(operator) === 1 ? kept[0] : kept;
  return withKey(operator, 'from', kept.some(Boolean) ? from : undefined);
}

/** Those that `name` may take rows from: not the output, and none that would make a cycle. */
export function candidatesFor(name: string, sketch: Sketch): string[] {
  const after = new Set([name]);
  for (const one of after)
    for (const [other, operator] of Object.entries(sketch))
      if (slotsOf(operator).includes(one)) after.add(other);
  return Object.keys(sketch).filter((other) => !after.has(other) && sketch[other]!.type !== 'output');
}

/** The new input takes a free place, or else that of the last one. */
export function connected(sketch: Sketch, source: string, target: string): Sketch {
  const operator = sketch[target]!;
  const slots = slotsOf(operator);
  if (slots.includes(source)) return sketch;
  const place = Math.min([...slots, ''].indexOf(''), capacityOf(operator) - 1);
  return { ...sketch, [target]: withSlots(operator, slots.toSpliced(place, 1, source)) };
}

export function freeName(type: string, sketch: Sketch): string {
  const stem = type.replace('-', '_');
  let name = stem;
  for (let count = 2; Object.hasOwn(sketch, name); count++) name = `${stem}_${count}`;
  return name;
}

/** The new operator takes the rows of `after`, if it can. */
export function added(sketch: Sketch, name: string, type: string, after: string | undefined): Sketch {
  const next = { ...sketch, [name]: { type } };
  const follows = after !== undefined && type !== 'input' && candidatesFor(name, next).includes(after);
  return follows ? connected(next, after, name) : next;
}

function redirected(sketch: Sketch, from: string, to: string): [string, Fields][] {
  return Object.entries(sketch).map(([name, operator]) => {
    const slots = slotsOf(operator);
    const moved = slots.map((slot) => (slot === from ? to : slot));
    return [name, slots.includes(from) ? withSlots(operator, moved) : operator];
  });
}

export function renamed(sketch: Sketch, from: string, to: string): Sketch {
  const entries = redirected(sketch, from, to);
  return Object.fromEntries(entries.map(([name, operator]) => [name === from ? to : name, operator]));
}

/** If it had one input, those after it take that instead. */
export function removed(sketch: Sketch, name: string): Sketch {
  const [input = '', second] = slotsOf(sketch[name]!);
  const entries = redirected(sketch, name, second === undefined && input !== name ? input : '');
  return Object.fromEntries(entries.filter(([other]) => other !== name));
}

export function faultOfName(name: string): string {
  return new RegExp(operatorLimits.propertyNames.pattern).test(name)
    ? ''
    : 'A name is a letter, then up to 59 letters, digits, hyphens or underscores.';
}

/** Checks what the canvas goes by. The server checks the rest. */
export function readSketch(value: unknown): Sketch {
  const sketch = readFields(value ?? {});
  for (const [name, operator] of Object.entries(sketch)) {
    const fault = faultOfName(name) || (!isFields(operator) && 'An operator is an object, with a type.');
    if (fault) throw new Error(`${name}: ${fault}`);
  }
  return sketch as Sketch;
}
