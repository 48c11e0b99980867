import type { ReactNode } from 'react';
import { pointer, type FieldError } from '../../../contract/problem.ts';
import { sentenceCase } from '../format.ts';
import type { JsonSchema } from '../json-schema.ts';
import { prose } from '../prose.tsx';

/** The names that exist, by the key of the fields that refer to them: `{ group: ['nightly'] }`. */
export type Choices = Record<string, string[]>;

export interface FieldProps {
  schema: JsonSchema;
  path: string[];
  value: unknown;
  onChange: (value: unknown) => void;
  errors: FieldError[];
  required?: boolean;
  choices?: Choices;
  /** Sets the fields side by side, for a form that has a page's width. */
  wide?: boolean;
  /** What to draw below some of the fields, by their JSON pointers. */
  notes?: Record<string, ReactNode>;
}

export function titleOf({ schema, path }: Pick<FieldProps, 'schema' | 'path'>): string {
  const words = sentenceCase(
    (path.at(-1) ?? '').replace(/(?<=[a-z\d])[A-Z]|(?<=[A-Z])[A-Z](?=[a-z]{2})/g, ' $&'),
  );
  const acronyms = /\b(url|tls|sasl|sas|ca|id|arn|sql|api|json|mb)(?=s?\b)/gi;
  return schema.title ?? words.replace(acronyms, (acronym) => acronym.toUpperCase());
}

export function descriptionOf({ description, options }: JsonSchema): ReactNode {
  return prose(options?.infoText || description);
}

/** The errors at a field, and unless it draws its parts itself, those below it. */
export function errorOf({ errors, path }: Pick<FieldProps, 'errors' | 'path'>, below: boolean): string {
  const own = pointer(path);
  const here = errors.filter((error) => error.path === own || (below && error.path.startsWith(`${own}/`)));
  return here.map(({ message }) => message).join(' ');
}
