export function registerSignIn(): void {}
