import type { TObject, TProperties } from 'typebox';
import { qualityFields } from '../../contract/batch/checks.ts';
import { dataflowFields } from '../../contract/batch/dataflow-operators.ts';
import { endFields, sourceOffers, targetOffers, type Format } from '../../contract/batch/ends/index.ts';
import { flinkTargetOffers, flinkTaskFields } from '../../contract/batch/flink-task.ts';
import { Incremental, WindowIncremental } from '../../contract/batch/incremental.ts';
import { NO_ENDS, type Combination } from '../../contract/batch/task-type.ts';
import { Statement } from '../../contract/batch/task.ts';
import { Choice, Optional, Shape } from '../../contract/fields.ts';
import type { SystemType } from '../../contract/systems.ts';

interface Mapping extends Combination {
  /** Checks the task's `workFields`. */
  schema: TObject;
}

export interface TaskType {
  name: string;
  description: string;
  mappings: Mapping[];
}

interface End {
  type: SystemType;
  format: Format;
  schema: TObject;
}

export function offeredEnds(offers: typeof sourceOffers, description: string): End[] {
  return Object.entries(offers).flatMap(([type, formats]) =>
    Object.entries(formats).map(([format, fields]) => ({
      type: type as SystemType,
      format: format as Format,
      schema: Shape(
        { system: endFields.system, format: Choice([format], 'How the data is held.'), ...fields },
        description,
      ),
    })),
  );
}

const windowed = { incremental: Optional(WindowIncremental) };

function copyMapping(source: End, target: End): Mapping {
  const ofRows: TProperties =
    source.format === 'binary' ? {} : { incremental: Optional(Incremental), ...qualityFields };
  return {
    engineType: 'embedded',
    sourceType: source.type,
    sourceFormat: source.format,
    targetType: target.type,
    targetFormat: target.format,
    schema: Shape({ source: source.schema, target: target.schema, ...ofRows }),
  };
}

export function builtInTypes(): TaskType[] {
  const targets = offeredEnds(targetOffers, 'Where to write.');
  const onDatabase = Shape({
    target: Shape({ system: endFields.system }, 'The database.'),
    sql: Statement,
    ...windowed,
  });
  return [
    {
      name: 'copy',
      description: 'Copies rows or files from one system to another, in full or only what is new.',
      mappings: offeredEnds(sourceOffers, 'What to read.').flatMap((source) =>
        targets
          .filter(({ format }) => (format === 'binary') === (source.format === 'binary'))
          .map((target) => copyMapping(source, target)),
      ),
    },
    {
      name: 'sql',
      description: 'Runs statements on a database, or a query over files and topics on Flink.',
      mappings: [
        ...(['postgres', 'mysql'] as const).map((targetType) => ({
          ...NO_ENDS,
          targetType,
          schema: onDatabase,
        })),
        ...offeredEnds(flinkTargetOffers, 'Where to write.').map(({ type, format, schema }) => ({
          ...NO_ENDS,
          engineType: 'flink' as const,
          targetType: type,
          targetFormat: format,
          schema: Shape({
            sql: Statement,
            ...flinkTaskFields,
            target: schema,
            ...windowed,
            maxBadRows: qualityFields.maxBadRows,
          }),
        })),
      ],
    },
    {
      name: 'dataflow',
      description: 'Filters, parses, joins and writes rows, by a graph of operators.',
      mappings: [{ ...NO_ENDS, schema: Shape({ ...dataflowFields, ...qualityFields }) }],
    },
    {
      name: 'external',
      description:
        'Another tool does the work. It asks Heddle for its load window, and reports how it ended.',
      mappings: [{ ...NO_ENDS, schema: Shape(windowed) }],
    },
  ];
}

/** The mappings that agree with every part of `wanted` that is given. */
export function matching<M extends Combination>(mappings: M[], wanted: Partial<Combination>): M[] {
  const parts = Object.entries(wanted).filter(([, value]) => value !== undefined);
  return mappings.filter((mapping) =>
    parts.every(([part, value]) => mapping[part as keyof Combination] === value),
  );
}
