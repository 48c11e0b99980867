export function registerLineage(): void {}
