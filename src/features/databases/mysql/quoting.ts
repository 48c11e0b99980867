export function quote(identifier: string): string {
  return `\`${identifier.replaceAll('`', '``')}\``;
}

/** In hex, which reads the same under every sql_mode. */
export function text(value: string): string {
  return `_utf8mb4 X'${Buffer.from(value).toString('hex')}'`;
}
