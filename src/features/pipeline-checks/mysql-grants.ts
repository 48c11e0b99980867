import { literalPattern } from '../../platform/listing.ts';

const NAME = '\\*|`(?:[^`]|``)+`|"(?:[^"]|"")+"|[^\\s.`"]+';
const LINE = new RegExp(`^(GRANT|REVOKE) (.+?) ON (${NAME})\\.(${NAME}) (?:TO|FROM) `, 's');

/** Null stands for any. */
function unquoted(name: string): string | null {
  const [quote] = /^["`]/.exec(name) ?? [];
  if (quote) return name.slice(1, -1).replaceAll(quote + quote, quote);
  return name === '*' ? null : name;
}

/** In a grant on a whole database, % and _ are wildcards. */
function matcher(database: string): RegExp {
  const pattern = database.replace(/\\?./gs, (part) =>
    part === '%' ? '.*' : part === '_' ? '.' : literalPattern(part.at(-1)!),
  );
  return new RegExp(`^${pattern}$`, 's');
}

/** Whether a user has a right on the server, or on a table, by the lines of SHOW GRANTS. Grants on columns do not count. */
export function grantsOf(lines: string[]): (right: string, on?: { schema: string; name: string }) => boolean {
  const entries = lines.flatMap((line) => {
    const [, verb, list, quotedSchema, quotedTable] = LINE.exec(line) ?? [];
    if (!verb) return [];
    const [schema, table] = [unquoted(quotedSchema!), unquoted(quotedTable!)];
    const pattern = verb === 'GRANT' && schema !== null && table === null ? matcher(schema) : undefined;
    return { revoked: verb === 'REVOKE', rights: list!.split(/, ?/), schema, table, pattern };
  });
  return (right, on) => {
    const named = entries.filter(({ rights }) => rights.includes(right) || rights.includes('ALL PRIVILEGES'));
    // A revocation takes one database out of a grant on the server.
    const revoked = named.some((entry) => entry.revoked && entry.schema === on?.schema);
    return named.some(({ schema, table, pattern, ...entry }) => {
      if (entry.revoked) return false;
      if (schema === null) return !revoked;
      if (!on) return false;
      return schema === on.schema ? (table ?? on.name) === on.name : pattern?.test(on.schema);
    });
  };
}
