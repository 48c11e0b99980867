/** Equality of JSON values and dates. Node's own deep comparison takes several times as long, and this runs in every sweep. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (a instanceof Date || b instanceof Date) return Number(a) === Number(b);
  if (Array.isArray(a) || Array.isArray(b)) {
    return (
      Array.isArray(a) &&
      Array.isArray(b) &&
      a.length === b.length &&
      a.every((item, index) => same(item, b[index]))
    );
  }
  let unmatched = Object.keys(b).length;
  for (const key in a) {
    if (!(key in b) || !same(a[key as keyof object], b[key as keyof object])) return false;
    unmatched--;
  }
  return unmatched === 0;
}
