export function LineagePage(): null {
  return null;
}
