/** Such as "1 row" and "1,200 rows". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first few names, in quotes. */
export function listed(names: string[]): string {
  const shown = names.slice(0, 12).map((name) => `"${name.slice(0, 80)}"`);
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}
