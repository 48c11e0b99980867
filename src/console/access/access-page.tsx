export function AccessPage(): null {
  return null;
}
