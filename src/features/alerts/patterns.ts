/** Whether the whole name fits a pattern in which `*` stands for any text. It never backtracks. */
export function fits(name: string, pattern: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return name === first;
  if (!name.startsWith(first)) return false;
  let position = first.length;
  for (const part of middle) {
    const found = name.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return name.length - last.length >= position && name.endsWith(last);
}

/** Selects the names that fit any pattern and no `!pattern`. Without a plain pattern, it starts from every name. */
export function selector(patterns: string[] = []): (name: string) => boolean {
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!'));
  const unwanted = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  return (name) =>
    (wanted.length === 0 || wanted.some((pattern) => fits(name, pattern))) &&
    !unwanted.some((pattern) => fits(name, pattern));
}
