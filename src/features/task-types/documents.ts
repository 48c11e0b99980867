import type { ValidateFunction } from 'ajv';
import type { FieldError } from '../../contract/problem.ts';
import { invalidField, messageOf } from '../../platform/errors.ts';
import { withinTimeLimit } from '../../platform/time-limit.ts';
import { fieldError, validatorFor } from '../../platform/user-schemas.ts';

const MAX_ERRORS = 100;
const MAX_COMPILED = 200;

type Schema = Record<string, unknown>;

export interface Verdict {
  errors: (FieldError & { keyword: string })[];
  /** The texts that the schema gives the format `password`. */
  secrets: Set<string>;
}

/** Checks documents against users' schemas. A change to a type checks all its tasks, so what is compiled is kept. */
export class DocumentChecker {
  readonly #compiled = new Map<string, ValidateFunction>();
  #secrets = new Set<string>();

  /** Throws `invalid`, at `schemaPath`, for a schema that cannot be compiled or takes too long. */
  check(schema: Schema, document: unknown, schemaPath: string): Verdict {
    const secrets = (this.#secrets = new Set<string>());
    try {
      return withinTimeLimit(() => {
        const validate = this.#compile(schema);
        const errors = validate(document) ? [] : validate.errors!.slice(0, MAX_ERRORS);
        return { secrets, errors: errors.map((error) => ({ ...fieldError(error), keyword: error.keyword })) };
      });
    } catch (error) {
      throw invalidField(schemaPath, `cannot be used: ${messageOf(error)}`);
    }
  }

  #compile(schema: Schema): ValidateFunction {
    const key = JSON.stringify(schema);
    if (!this.#compiled.has(key)) {
      if (this.#compiled.size >= MAX_COMPILED) this.#compiled.clear();
      const ajv = validatorFor(schema).addFormat('password', (text) => !!this.#secrets.add(text));
      this.#compiled.set(key, ajv.compile({ ...schema, $async: false }));
    }
    return this.#compiled.get(key)!;
  }
}
