export type Path = (string | number)[];

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(document: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, key)
        ? (value as Record<string, unknown>)[key]
        : undefined,
    document,
  );
}

/** A copy of a JSON document with each text replaced. */
export function mapTexts<T>(document: T, change: (text: string, path: Path) => string, path: Path = []): T {
  if (typeof document === 'string') return change(document, path) as T;
  if (Array.isArray(document))
    return document.map((item: unknown, index) => mapTexts(item, change, [...path, index])) as T;
  if (!isRecord(document)) return document;
  return Object.fromEntries(
    Object.entries(document).map(([key, value]) => [key, mapTexts(value, change, [...path, key])]),
  ) as T;
}

export function textsOf(document: unknown, path: Path = []): [text: string, path: Path][] {
  const texts: [string, Path][] = [];
  mapTexts(document, (text, at) => (texts.push([text, at]), text), path);
  return texts;
}
