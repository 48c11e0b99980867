import { OWN_TASK, type EntitySpec } from '../../contract/landing/entity.ts';
import { OWN_TRIGGER, type TriggerSpec } from '../../contract/landing/trigger.ts';
import { withinTimeLimit } from '../../platform/time-limit.ts';
import { dateOf, matcherOf, type Groups } from './patterns.ts';
import { pathFault } from './places.ts';

/** A pattern that has run out of time on so many files is not tried on more, since each stops the whole server. */
const STRIKES = 3;

export interface Routing {
  /** Why the file goes to quarantine. It then has no routes. */
  refusal: string | null;
  entity: string | null;
  /** The one in its name. */
  date: Date | null;
  routes: { trigger: string; taskName: string }[];
}

/** Files wait in one queue for each task, so that a task that is stuck holds up no other. */
export const laneOf = ({ routes }: Routing): string => routes[0]?.taskName ?? '';

interface Rule {
  label: string;
  route: Routing['routes'][number];
  entity?: Pick<EntitySpec, 'name' | 'validFrom' | 'validTo'>;
  match: (path: string) => Groups | undefined;
  tooSlowFor: Set<string>;
}

const refused = (refusal: string): Routing => ({ refusal, entity: null, date: null, routes: [] });
const listed = (texts: string[]): string => new Intl.ListFormat('en-GB').format(texts);

function invalidity({ label, entity }: Rule, date: Date): string | undefined {
  const day = date.toISOString().slice(0, 10);
  const { validFrom = day, validTo = day } = entity ?? {};
  if (day < validFrom) return `Its date is ${day}, and ${label} is valid from ${validFrom}.`;
  return day > validTo ? `Its date is ${day}, and ${label} is valid until ${validTo}.` : undefined;
}

/** Decides what the files of one zone start. */
export class Router {
  readonly #rules: Rule[];

  constructor(entities: EntitySpec[], triggers: TriggerSpec[]) {
    const rules = [
      ...entities.map((entity) => ({
        label: `the entity "${entity.name}"`,
        route: { trigger: OWN_TRIGGER + entity.landingZone, taskName: OWN_TASK + entity.name },
        entity,
        match: matcherOf(entity.pattern),
      })),
      ...triggers.map(({ name, task, pattern = '[^]*' }) => ({
        label: `the trigger "${name}"`,
        route: { trigger: name, taskName: task },
        match: matcherOf(pattern),
      })),
    ];
    this.#rules = rules.map((rule) => ({ ...rule, tooSlowFor: new Set() }));
  }

  route(path: string, arrival: Date): Routing {
    const fault = pathFault(path);
    if (fault) return refused(`Its name ${fault}.`);
    const matches = this.#matches(path);
    if (typeof matches === 'string') return refused(matches);

    const taking: { rule: Rule; date: Date | undefined }[] = [];
    const notes = this.#rules
      .filter(({ tooSlowFor }) => tooSlowFor.size >= STRIKES)
      .map(({ label }) => `The pattern of ${label} is too slow, and is not tried until it is changed.`);
    for (const { rule, groups } of matches) {
      const date = dateOf(groups);
      if (typeof date === 'string') return refused(`By ${rule.label} its date is ${date}, which is no date.`);
      const note = invalidity(rule, date ?? arrival);
      if (note) notes.push(note);
      else taking.push({ rule, date });
    }
    const entities = taking.flatMap(({ rule }) => rule.entity?.name ?? []);
    if (entities.length > 1)
      return refused(
        `It matches the entities ${listed(entities.map((name) => `"${name}"`))}, and must match one.`,
      );
    if (taking.length === 0) return refused(notes.join(' ') || "It matches no entity's pattern.");
    return {
      refusal: null,
      entity: entities[0] ?? null,
      date: taking.find(({ date }) => date)?.date ?? null,
      routes: taking.map(({ rule }) => rule.route),
    };
  }

  /** Or in words why that cannot be told. */
  #matches(path: string): { rule: Rule; groups: Groups }[] | string {
    let current = this.#rules.find(({ tooSlowFor }) => tooSlowFor.has(path));
    const tooSlow = (): string => `The pattern of ${current!.label} is too slow on its name.`;
    if (current) return tooSlow();
    try {
      return withinTimeLimit(() =>
        this.#rules.flatMap((rule) => {
          const groups = rule.tooSlowFor.size < STRIKES && (current = rule).match(path);
          return groups ? { rule, groups } : [];
        }),
      );
    } catch {
      current!.tooSlowFor.add(path);
      return tooSlow();
    }
  }
}
