import { literal } from '../../adapters/duckdb/index.ts';

const TEXT_OR_LONG_NUMBER = '("(?:[^"\\\\]|\\\\.)*")|(-?[\\d.]{17,}(?:[eE][-+]?\\d+)?)';

/** Puts each long number in quotes. The marks around nothing are those of strings. */
function quotingLongNumbers(json: string): string {
  const marked = `regexp_replace(${json}, ${literal(TEXT_OR_LONG_NUMBER)}, '\\1\u0001\\2\u0001', 'g')`;
  return `replace(replace(${marked}, '\u0001\u0001', ''), '\u0001', '"')`;
}

/** SQL for the list of the texts at these paths. It is NULL for what is not JSON, and rounds a long fraction to a double. */
export function valuesAt(json: string, paths: string[]): string {
  const rooted = paths.map((path) =>
    /^\$[.[]/.test(path) ? path : `$${path.startsWith('[') ? '' : '.'}${path}`,
  );
  return `try(json_extract_string(${json}, [${rooted.map(literal).join(', ')}]))`;
}

/**
 * Like `valuesAt` with every digit, given its result. A number that was rounded is still long, or lost a run of zeros or
 * nines. Only such rows are searched for long numbers, which would take as long as parsing them.
 */
export function exactValuesAt(json: string, paths: string[], rounded: string): string {
  const signs = [
    ...paths.map((_, index) => `strlen(${rounded}[${index + 1}]) > 11`),
    ...['0000', '9999'].map((run) => `contains(${json}, '${run}')`),
  ];
  return `CASE WHEN (${signs.join(' OR ')}) IS NOT TRUE THEN ${rounded}
    WHEN regexp_matches(${json}, '[\\d.]{17}') AND ${rounded} IS NOT NULL THEN ${valuesAt(quotingLongNumbers(json), paths)} ELSE ${rounded} END`;
}
