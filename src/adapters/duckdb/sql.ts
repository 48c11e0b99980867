export function literal(text: string): string {
  return `'${text.replaceAll("'", "''").replaceAll('\0', "' || chr(0) || '")}'`;
}

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** Whether the whole text matches a pattern of RE2. */
export function matches(text: string, pattern: string): string {
  return `regexp_full_match(${text}, ${literal(pattern)})`;
}

/** Computes `value` once, and `body` with it as `name`. */
export function withValue(name: string, value: string, body: string): string {
  return `list_transform([${value}], lambda ${name}: ${body})[1]`;
}

/** The result of the first condition that holds. */
export function firstOf(cases: [condition: string, result: string][], otherwise = 'NULL'): string {
  if (cases.length === 0) return otherwise;
  return `CASE ${cases.map(([when, then]) => `WHEN ${when} THEN ${then}`).join(' ')} ELSE ${otherwise} END`;
}
