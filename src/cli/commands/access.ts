export function registerAccess(): void {}
