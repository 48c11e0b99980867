import { Option, type Command } from 'commander';
import { settings, type Setting } from '../../server/settings.ts';
import type { Environment } from '../files/values.ts';

/** Gives a command a flag for each setting. Returns a function that lays the flags over the environment. */
export function settingFlags(
  command: Command,
  env: Environment,
  offered: Setting[] = settings,
): () => Environment {
  const options = offered.map(({ variable, flag, description, default: fallback }) => {
    const origin = fallback === undefined ? variable : `${variable}; default: ${fallback}`;
    const option = new Option(`--${flag} <value>`, `${description} (${origin})`);
    command.addOption(option);
    return { variable, attribute: option.attributeName() };
  });
  return () => {
    const given = options.flatMap(({ variable, attribute }) => {
      const value = command.getOptionValue(attribute) as string | undefined;
      return value === undefined ? [] : [[variable, value] as const];
    });
    // A flag replaces both forms of a secret setting in the environment.
    const plain = (variable: string): string => variable.replace(/_FILE$/, '');
    const replaced = new Set(given.map(([variable]) => plain(variable)));
    return Object.fromEntries([
      ...Object.entries(env).filter(([name]) => !replaced.has(plain(name))),
      ...given,
    ]);
  };
}
