export function registerUpkeep(): void {}
