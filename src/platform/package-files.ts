import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A path below the package's root, whether this runs from src/ or from dist/. */
export function packagePath(...segments: string[]): string {
  return join(import.meta.dirname, '..', '..', ...segments);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string }).version;
}
