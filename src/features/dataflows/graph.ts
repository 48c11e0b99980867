import { inputsOf, type Operators } from '../../contract/batch/dataflow-operators.ts';
import { pointer } from '../../contract/problem.ts';
import { HeddleError, invalid, invalidField, messageOf } from '../../platform/errors.ts';
import { QueryError } from '../../adapters/duckdb/index.ts';

const pathOf = (name: string, ...field: string[]): string => pointer(['operators', name, ...field]);

/** Runs work on behalf of an operator, so that a failure names it. */
export async function blaming<T>(name: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw blamed(name, error);
  }
}

export function blamed(name: string, error: unknown): unknown {
  if (error instanceof QueryError) return invalidField(pathOf(name), error.message.slice(0, 2000));
  if (!(error instanceof HeddleError)) return error;
  const { code, hint, errors } = error;
  if (error.message.startsWith('operators.')) return error;
  if (errors)
    return invalid(
      errors.map(({ path, message }) => ({ path: pathOf(name) + path, message })),
      hint,
    );
  return new HeddleError(code, `operators.${name}: ${messageOf(error)}`, { hint, cause: error });
}

/** `last` and the operators that lead to it, each after its inputs. Throws `invalid` for a missing input or a cycle. */
export function leadingTo(last: string, operators: Operators): string[] {
  const order = new Set<string>();
  const visit = (name: string, way: string[]): void => {
    for (const input of inputsOf(operators[name]!)) {
      if (!Object.hasOwn(operators, input))
        throw invalidField(pathOf(name, 'from'), `there is no operator "${input}"`);
      if (operators[input]!.type === 'output')
        throw invalidField(pathOf(name, 'from'), `"${input}" is the output`);
      if (way.includes(input))
        throw invalidField(
          pathOf(name, 'from'),
          `makes a cycle: ${[...way.slice(way.indexOf(input)), input].reverse().join(' feeds ')}`,
        );
      if (!order.has(input)) visit(input, [...way, input]);
    }
    order.add(name);
  };
  visit(last, [last]);
  return [...order];
}

/** The operators in the order that they run in, the output last. Throws `invalid` unless they make one whole dataflow. */
export function runOrder(operators: Operators): string[] {
  const names = Object.keys(operators);
  const [output, second] = names.filter((name) => operators[name]!.type === 'output');
  if (output === undefined) throw invalidField('/operators', 'needs an operator of type output');
  if (second !== undefined) {
    const hint = 'A run commits to one target, so that it is all or nothing. Make a task for each.';
    throw invalidField(pathOf(second), `is a second output, beside "${output}"`, hint);
  }
  const order = leadingTo(output, operators);
  const stray = names.find((name) => !order.includes(name));
  if (stray !== undefined)
    throw invalidField(pathOf(stray), 'does not lead to the output', 'Connect it, or remove it.');
  return order;
}
