import { EMBEDDED_ENGINE } from '../../contract/engines.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';

export const embeddedEngine = { name: EMBEDDED_ENGINE, type: 'embedded', config: {} } as const;
export const defaultRuntime = { name: DEFAULT_NAME, systems: ['*'] };

/** The declared resources, and after them the one that is there anyway, unless it has been declared. */
export function withBuiltIn<T extends { name: string }>(declared: T[], builtIn: T | undefined): T[] {
  return !builtIn || declared.some(({ name }) => name === builtIn.name) ? declared : [...declared, builtIn];
}
