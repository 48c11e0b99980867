type Tab = 'zones' | 'entities' | 'triggers' | 'assets' | 'quarantine';

export function landingPath(tab: Tab, filters: Record<string, string> = {}): string {
  return `/landing-zones?${new URLSearchParams({ tab, ...filters })}`;
}
