const PORTS: Partial<Record<string, number>> = {
  postgres: 5432,
  mysql: 3306,
  sqlserver: 1433,
  mongodb: 27_017,
  kafka: 9092,
};

/** A server's namespace as OpenLineage spells it: in lower case, and with its port even if that is the usual one. */
export function standardNamespace(namespace: string): string {
  const lower = namespace.toLowerCase().replace(/^mariadb:/, 'mysql:');
  const port = PORTS[/^(\w+):\/\//.exec(lower)?.[1] ?? ''];
  if (typeof port !== 'number') return namespace;
  return /:\d+$/.test(lower) ? lower : `${lower}:${port}`;
}
