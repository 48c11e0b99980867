import { Ajv, type ErrorObject } from 'ajv';
import addFormats from 'ajv-formats';
import type { Static, TSchema } from 'typebox';
import { COMPLETED_BY } from '../contract/fields.ts';
import { pointer, type FieldError } from '../contract/problem.ts';
import { invalid } from './errors.ts';

const MAX_ERRORS = 50;

const FORMATS: Record<string, { test(text: string): boolean; message: string }> = {
  'resource-name': {
    test: (text) => text === text.trim() && text.isWellFormed() && !/^\.*$|\p{Cc}/u.test(text),
    message: 'must not be empty or only dots, have spaces around it, or hold control characters',
  },
  'http-url': {
    test: (text) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text.replaceAll('{workerHost}', 'worker')),
    message: 'must be a URL that starts with http:// or https://',
  },
  folder: {
    test: (text) => !/(^|\/)\.\.(\/|$)|[\\\p{Cc}]/u.test(text),
    message: 'must not hold .., backslashes or control characters',
  },
  'host-port': {
    test: (text) => Number(/^(?:[\w.-]+|\[[\da-f:.]+\]):(\d{1,5})$/i.exec(text)?.[1]) <= 65_535,
    message: 'must be host:port, without a scheme',
  },
};

function describe({
  keyword,
  instancePath: path,
  params,
  message = 'is not valid',
  propertyName,
}: ErrorObject): FieldError {
  const below = (key: unknown): string => path + pointer([String(key)]);
  if (propertyName !== undefined) return { path: below(propertyName), message: `its name ${message}` };
  switch (keyword) {
    case 'required':
      return { path: below(params.missingProperty), message: 'is required' };
    case 'additionalProperties':
      return { path: below(params.additionalProperty), message: 'is not a known field' };
    case 'enum':
      return { path, message: `must be one of ${(params.allowedValues as unknown[]).join(', ')}` };
    case 'discriminator':
      return { path: below(params.tag), message: 'is not one of the known values' };
    case 'format':
      if (params.format === 'date-time')
        return { path, message: 'must be a time such as 2026-01-31T09:30:00Z' };
      return { path, message: FORMATS[params.format as string]?.message ?? message };
    default:
      return { path, message };
  }
}

function isCompletedLater(
  { keyword, instancePath, params }: ErrorObject,
  schema: TSchema,
  value: unknown,
): boolean {
  const field = (schema as Record<string, string | undefined>)[COMPLETED_BY];
  if (field === undefined || !(value as Record<string, unknown> | null)?.[field]) return false;
  if (instancePath === '') return keyword === 'required' && params.missingProperty !== 'name';
  const isMissing = keyword === 'required' || (keyword === 'discriminator' && params.tagValue === undefined);
  return isMissing && instancePath !== `/${field}`;
}

/** Checks values against the contract's schemas. Each schema is compiled on first use. */
export class Validator {
  readonly #ajv: Ajv;

  /** With `coerce`, for query strings, text is converted in place and defaults are filled in. */
  constructor({ coerce = false } = {}) {
    this.#ajv = new Ajv({
      allErrors: true,
      strict: false,
      discriminator: true,
      validateSchema: false,
      // Ajv's own pass over the code that it writes takes half the time to compile, and V8 does the same.
      code: { optimize: false },
      coerceTypes: coerce && 'array',
      useDefaults: coerce,
    });
    addFormats.default(this.#ajv);
    // Only a hint for forms.
    this.#ajv.addFormat('sql', true);
    for (const [name, format] of Object.entries(FORMATS))
      this.#ajv.addFormat(name, (text) => format.test(text));
  }

  errors(schema: TSchema, value: unknown): FieldError[] {
    const validate = this.#ajv.compile(schema);
    if (validate(value)) return [];
    const errors = (validate.errors ?? []).filter(
      (error) => !['propertyNames', 'if'].includes(error.keyword) && !isCompletedLater(error, schema, value),
    );
    return errors.slice(0, MAX_ERRORS).map(describe);
  }

  /** Returns the value, or throws `invalid`. */
  check<T extends TSchema>(schema: T, value: unknown): Static<T> {
    const errors = this.errors(schema, value);
    if (errors.length > 0) throw invalid(errors);
    return value as Static<T>;
  }
}
