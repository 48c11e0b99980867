export function registerPipeline(): void {}
