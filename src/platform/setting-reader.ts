import { readFileSync } from 'node:fs';
import { HeddleError, messageOf } from './errors.ts';
import { settings } from './settings.ts';

/** Settings by variable name, as in `process.env`. */
export type Environment = Record<string, string | undefined>;

export function refuse(name: string, problem: string, hint?: string): never {
  throw new HeddleError('invalid', `HEDDLE_${name} ${problem}.`, { hint });
}

/** Reads settings by their name after HEDDLE_. An empty one counts as unset. */
export class SettingReader {
  readonly #environment: Environment;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  text(name: string): string | undefined {
    const variable = `HEDDLE_${name}`;
    const given = this.#environment[variable]?.trim();
    const file = this.#environment[`${variable}_FILE`];
    if (!file) return given || settings.find((setting) => setting.variable === variable)?.default;
    if (given) refuse(name, `and ${variable}_FILE are both set`, 'Keep one of them.');
    let content: string;
    try {
      content = readFileSync(file, 'utf8').trim();
    } catch (error) {
      refuse(`${name}_FILE`, `cannot be read: ${messageOf(error)}`);
    }
    return content || refuse(`${name}_FILE`, 'names an empty file');
  }

  list(name: string): string[] | undefined {
    return this.text(name)
      ?.split(/[\s,]+/)
      .filter(Boolean);
  }

  number(name: string, least: number, most: number): number {
    const value = Number(this.text(name));
    return value >= least && value <= most
      ? value
      : refuse(name, `must be a number from ${least} to ${most}`);
  }

  day(name: string): Date {
    const text = this.text(name)!;
    const day = new Date(`${text}T00:00:00Z`);
    return day.toJSON()?.slice(0, 10) === text ? day : refuse(name, 'must be a day such as 1900-01-01');
  }

  choice<T extends string>(name: string, choices: T[]): T {
    const value = this.text(name)?.toLowerCase();
    return choices.find((choice) => choice === value) ?? refuse(name, `must be one of ${choices.join(', ')}`);
  }

  pageUrl(name: string): string | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (!/^https?:\/\/[^?#@]+$/i.test(text) || !URL.canParse(text))
      refuse(name, 'must be an http:// or https:// URL with no user, query or fragment');
    return new URL(text).href.replace(/\/$/, '');
  }

  pattern(name: string): RegExp | undefined {
    const source = this.text(name);
    try {
      return source ? new RegExp(source) : undefined;
    } catch (error) {
      return refuse(name, `cannot be used: ${messageOf(error)}`);
    }
  }
}
