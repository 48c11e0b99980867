import type { Operator } from '../../contract/batch/dataflow-operators.ts';
import { sourceOffers, targetOffers } from '../../contract/batch/ends/index.ts';
import type { SystemSpec } from '../../contract/systems.ts';
import { invalid, invalidField } from '../../platform/errors.ts';
import type { Validator } from '../../platform/validation.ts';
import { driverOf, type SystemDrivers } from '../loads/index.ts';
import { offeredEnds } from '../task-types/index.ts';
import type { ResolvedTask } from '../tasks/index.ts';
import { blamed, runOrder } from './graph.ts';

/** Checks dataflows as far as that needs no data. Every method throws `invalid`. */
export class DataflowChecks {
  readonly #validator: Validator;
  readonly #drivers: SystemDrivers;
  readonly #offers = {
    '/source': offeredEnds(sourceOffers, 'What to read.'),
    '/target': offeredEnds(targetOffers, 'Where to write.'),
  };

  constructor(validator: Validator, drivers: SystemDrivers) {
    this.#validator = validator;
    this.#drivers = drivers;
  }

  task({ task: { operators, schedule }, systems }: ResolvedTask): void {
    if (!operators) {
      if (schedule === undefined) return;
      throw invalidField(
        '/schedule',
        'would run nothing, as the dataflow has no operators',
        'Publish it first.',
      );
    }
    for (const name of runOrder(operators)) {
      try {
        this.end(operators[name]!, systems);
      } catch (error) {
        throw blamed(name, error);
      }
    }
  }

  /** An input or the output takes what a copy's source or target does, but for binary files. */
  end(operator: Operator, systems: Map<string, SystemSpec>): void {
    if (operator.type !== 'input' && operator.type !== 'output') return;
    const [at, end] =
      operator.type === 'input'
        ? (['/source', operator.source] as const)
        : (['/target', operator.target] as const);
    const system = systems.get(end.system)!;
    const offered = this.#offers[at].filter(
      ({ type, format }) => type === system.type && format !== 'binary',
    );
    if (offered.length === 0)
      throw invalidField(`${at}/system`, `a system of type ${system.type} cannot be written to`);
    const schema = offered.find(({ format }) => format === end.format)?.schema;
    if (!schema)
      throw invalidField(`${at}/format`, `must be one of ${offered.map(({ format }) => format).join(', ')}`);
    const errors = this.#validator
      .errors(schema, end)
      .map(({ path, message }) => ({ path: at + path, message }));
    if (errors.length > 0) throw invalid(errors);
    if (operator.type === 'output' && operator.target.write === 'merge' && !operator.target.key)
      throw invalidField('/target/key', 'is required for merge');
    driverOf(this.#drivers, system).check?.(end, at);
  }
}
