export function TokensPage(): null {
  return null;
}
