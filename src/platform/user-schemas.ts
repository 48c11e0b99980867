import { Ajv, type ErrorObject, type Options } from 'ajv';
import draft04 from 'ajv-draft-04';
import formats from 'ajv-formats';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { pointer, type FieldError } from '../contract/problem.ts';

/** For a JSON Schema that a user wrote, by the draft that it names; draft-07 if it names none. */
export function validatorFor({
  $schema,
}: Record<string, unknown>): Pick<Ajv, 'addSchema' | 'addFormat' | 'compile'> {
  const draft = typeof $schema === 'string' ? $schema : '';
  // Not strict, since tools add keywords of their own, such as `connect.index` and `options`.
  const options: Options = {
    strict: false,
    allErrors: true,
    validateSchema: false,
    logger: false,
    code: { optimize: false },
  };
  if (draft.includes('2020-12')) return formats.default(new Ajv2020(options));
  if (draft.includes('2019-09')) return formats.default(new Ajv2019(options));
  return formats.default(draft.includes('draft-04') ? new draft04.default(options) : new Ajv(options));
}

export function fieldError({ instancePath, params, message = 'is not allowed' }: ErrorObject): FieldError {
  const { missingProperty, additionalProperty } = params as Record<string, string | undefined>;
  if (missingProperty) return { path: instancePath + pointer([missingProperty]), message: 'is required' };
  if (additionalProperty)
    return { path: instancePath + pointer([additionalProperty]), message: 'is not allowed' };
  return { path: instancePath, message };
}
