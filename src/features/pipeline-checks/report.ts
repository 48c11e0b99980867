import { checkNames, type CheckReport, type PipelineCheck } from '../../contract/pipelines/databases.ts';
import { HeddleError } from '../../platform/errors.ts';
import { printTable } from '../databases/index.ts';
import type { Fault } from './plan.ts';

const PASSED: Record<Fault['name'], string> = {
  connection: 'The source, the target and the engine answer.',
  plugins: 'The engine has the source connector and the JDBC sink.',
  log: "The source's log holds every change as a whole row.",
  slots: 'There is a replication slot for the pipeline.',
  'source-privileges': "The source's user may read the tables and the log.",
  'target-privileges': "The target's user may create and write the tables.",
  tables: 'Every source table exists.',
  'primary-keys': 'Every table has a primary key that suits its target.',
  'replica-identity': 'The log identifies the row that a change replaces.',
  columns: 'No columns clash, and none is left out.',
  types: 'No column has a type that is known to change its values on the way.',
};

/** The checks that were made, and what they found. */
export interface Outcome {
  made: Fault['name'][];
  faults: Fault[];
}

export function reportOf(outcomes: Outcome[]): CheckReport {
  const faults = outcomes.flatMap((outcome) => outcome.faults);
  const checks = checkNames.flatMap((name): PipelineCheck[] => {
    const found = faults.filter((fault) => fault.name === name);
    if (found.length === 0 && outcomes.some(({ made }) => made.includes(name)))
      return [
        { name, table: null, passed: true, blocking: false, detail: PASSED[name], fix: null, sql: null },
      ];
    return found.map(({ table, warning, detail, fix, sql = null }) => ({
      name,
      table: table ? printTable(table) : null,
      passed: false,
      blocking: !warning,
      detail,
      fix,
      sql,
    }));
  });
  return { passed: !checks.some(({ blocking }) => blocking), checks };
}

function pathOf({ name, table }: PipelineCheck): string {
  if (table) return '/tables';
  if (name === 'connection') return '';
  return name === 'plugins' ? '/engine' : name === 'target-privileges' ? '/target' : '/source';
}

/** Throws `invalid` with every blocking failure and its fix. */
export function refuseFailed({ checks }: CheckReport): void {
  const failed = checks.filter(({ blocking }) => blocking);
  if (!failed[0]) return;
  const remedy = ({ fix, sql }: PipelineCheck): string => [fix, sql].filter(Boolean).join(' ');
  const more = failed.length > 1 ? ` (and ${failed.length - 1} more)` : '';
  throw new HeddleError('invalid', `${failed[0].detail}${more}`, {
    hint: remedy(failed[0]) || undefined,
    errors: failed.map((check) => ({
      path: pathOf(check),
      message: `${check.detail} ${remedy(check)}`.trim(),
    })),
  });
}
