import { formatOf } from '../../contract/batch/ends/index.ts';
import { flinkInputOffers, type FlinkInput } from '../../contract/batch/flink-task.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import type { AnyEngineSpec } from '../../contract/engines.ts';
import { pointer, type FieldError } from '../../contract/problem.ts';
import type { SystemSpec, SystemType } from '../../contract/systems.ts';
import { invalid, invalidField } from '../../platform/errors.ts';
import { allows, systemOf } from '../engines/index.ts';
import { placeholdersIn } from '../transforms/index.ts';
import { PLACEHOLDERS, WINDOW_PLACEHOLDERS } from './times.ts';

type Fields = Record<'needs' | 'takes', readonly string[]>;
const offers: Partial<Record<SystemType, Partial<Record<string, Fields>>>> = flinkInputOffers;

function inputErrors(at: string, input: FlinkInput, type: SystemType): FieldError[] {
  const formats = offers[type];
  if (!formats)
    return [{ path: `${at}/system`, message: `is of type ${type}; Flink reads files and topics` }];
  const format = formatOf(input);
  const fields = format && formats[format];
  if (!fields) return [{ path: `${at}/format`, message: `must be ${Object.keys(formats).join(' or ')}` }];
  const known = ['system', 'format', ...fields.needs, ...fields.takes];
  const about = (names: readonly string[], message: string): FieldError[] =>
    names.map((name) => ({ path: `${at}/${name}`, message }));
  return [
    ...about(
      fields.needs.filter((name) => !(name in input)),
      'is required',
    ),
    ...about(
      Object.keys(input).filter((name) => !known.includes(name)),
      `is not for the format ${format}`,
    ),
  ];
}

function sqlErrors({ sql = '', incremental }: TaskSpec): FieldError[] {
  return placeholdersIn(sql).flatMap((token) => {
    if (WINDOW_PLACEHOLDERS.includes(token.replaceAll("'", '')) && incremental?.by !== 'window')
      return { path: '/sql', message: `${token} needs incremental: { by: window }` };
    const isKnown = token.startsWith("'") || PLACEHOLDERS.includes(token);
    return isKnown ? [] : { path: '/sql', message: `${token} is none of ${PLACEHOLDERS.join(', ')}` };
  });
}

/** Heddle sees none of the rows that Flink reads, so it can neither cut them nor remember their keys. */
function incrementalErrors({ incremental }: TaskSpec): FieldError[] {
  const window = incremental?.by === 'window' ? incremental : undefined;
  const unfit = { column: window?.column, key: window?.key, stepType: window?.stepType === 'INL' };
  return Object.entries(unfit)
    .filter(([, isGiven]) => isGiven)
    .map(([field]) => ({
      path: `/incremental/${field}`,
      message: `cannot be used on Flink, where the SQL picks the rows with ${WINDOW_PLACEHOLDERS.join(' and ')}`,
    }));
}

/** Throws `invalid` for what the task's schema cannot tell. It connects to nothing, so Flink first sees the SQL in a run. */
export function checkFlinkTask(
  task: TaskSpec,
  systems: Map<string, SystemSpec>,
  engine: AnyEngineSpec,
): void {
  if (engine.type !== 'flink') throw invalidField('/engine', 'must be a Flink engine');
  if (!allows(engine, 'manage'))
    throw invalidField(
      '/engine',
      `Heddle may not submit jobs to "${engine.name}"`,
      "Set the engine's access to manage.",
    );
  const inputs = Object.entries(task.inputs ?? {}).map(
    ([name, input]) => [pointer(['inputs', name]), input] as const,
  );
  if (inputs.length === 0) throw invalidField('/inputs', 'is required');
  const typeOf = ({ system }: { system: string }): SystemType => systems.get(system)!.type;
  const errors = [
    ...inputs.flatMap(([at, input]) => inputErrors(at, input, typeOf(input))),
    ...[...inputs, ['/target', task.target!] as const]
      .filter(([, end]) => typeOf(end) === 'kafka' && end.system !== systemOf(engine))
      .map(([at]) => ({
        path: `${at}/system`,
        message: `must be "${systemOf(engine)}", the Kafka system of the engine "${engine.name}"`,
      })),
    ...sqlErrors(task),
    ...incrementalErrors(task),
  ];
  if (errors.length > 0) throw invalid(errors);
}
