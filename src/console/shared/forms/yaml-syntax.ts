import { parse, stringify } from 'yaml';
import type { Syntax } from './json-field.tsx';

/** In a file of its own, so that only the pages that show YAML load its library. */
export const yaml = {
  parse: (text): unknown => parse(text, { logLevel: 'error' }),
  print: (value): string => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false }),
} satisfies Syntax;
