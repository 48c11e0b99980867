import { createHash } from 'node:crypto';
import { NOWHERE, OFFLINE_RESOURCES } from './every-kind.ts';
import { variantsOf, type SchemaNode } from './json-schema.ts';

export interface Described {
  operationId: string;
  parameters: { name: string; in: string; required: boolean; schema: SchemaNode }[];
  requestBody?: { content: Record<string, { schema: SchemaNode }> };
}

/** As a path, each of these stays within the test's own folder. */
const AWKWARD = [
  [
    '',
    ' ',
    '.',
    '0',
    '-1',
    '1e400',
    'null',
    'é😀',
    '\ud800',
    'a\0b',
    'a\r\nb',
    '%',
    '%00',
    '\\',
    'x'.repeat(2000),
  ],
  [
    '$name',
    '$$ROOT',
    'a.$b',
    '{"$ne":null}',
    '__proto__',
    'constructor',
    'toString',
    '********',
    '##a##',
    '{a}',
  ],
  ["'; --", '"`', '(', '[', '*', '(a+)+$', '../escaped', 'a/../../escaped', '<b>', '=1+1', 'f'.repeat(24)],
].flat();
const TIMES = [
  '2026-01-31T09:30:00Z',
  '0000-01-01T00:00:00Z',
  '9999-12-31T23:59:59Z',
  '2016-12-31T23:59:60Z',
  '2026-01-31 09:30:00+23',
];
const NUMBERS = [0, 1, 2, -1, 0.5, 2 ** 31, 2 ** 53 - 1, 1e21, 1e308];
const MISFITS: unknown[] = [
  null,
  true,
  -1,
  [],
  [[]],
  [null],
  {},
  { $ne: null },
  { $gt: '' },
  { toString: 1 },
];

const kindNames = (kind: string) =>
  OFFLINE_RESOURCES.filter((one) => one.kind === kind).map(({ name }) => name);
/** Values that get past a look-up, by the name of the field. */
const LIKELY: Partial<Record<string, string[]>> = {
  system: kindNames('System'),
  task: kindNames('Task'),
  taskName: kindNames('Task'),
  group: kindNames('TaskGroup'),
  schedule: kindNames('Schedule'),
  landingZone: kindNames('LandingZone'),
  kind: OFFLINE_RESOURCES.map(({ kind }) => kind),
  type: ['copy', 'sql', 'dataflow', 'external', 'by-hand'],
  cron: ['0 0 1 1 *', '0 0 31 2 *'],
  timeZone: ['UTC', 'Pacific/Apia'],
  fileName: ['orders.csv'],
};

function pinnedText(key: string): string | undefined {
  if (/^brokers$/.test(key)) return `${NOWHERE.host}:${NOWHERE.port}`;
  if (/^host$/.test(key)) return NOWHERE.host;
  if (/(url|endpoint)s?$/i.test(key)) return NOWHERE.url;
  return key === 'root' ? 'lake' : undefined;
}

/** Makes every address in a value a closed port of this host, and leaves none to a default. */
function pinned(value: unknown, key = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => pinned(item, key));
  if (typeof value !== 'object' || value === null) return pinnedText(key) ?? value;
  const keys = { accessKeyId: 'test', secretAccessKey: 'test' };
  return {
    ...Object.fromEntries(Object.entries(value).map(([name, child]) => [name, pinned(child, name)])),
    ...('host' in value && { port: NOWHERE.port }),
    ...('bucket' in value && { endpoint: NOWHERE.url, ...keys }),
    ...('container' in value && { endpoint: NOWHERE.url }),
    ...('mechanism' in value && value.mechanism === 'AWS_MSK_IAM' && { ...keys, roleArn: undefined }),
  };
}

/** Makes requests from an OpenAPI operation: valid ones, ones with awkward values, and broken ones. */
export class RequestMaker {
  readonly #seed: string;
  #draws = 0;
  /** How often a value is awkward. */
  #spite = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** `known` gives the names and ids that exist, for a parameter. */
  make(template: string, { parameters, requestBody }: Described, known: (parameter: string) => string[]) {
    this.#spite = this.#pick([0, 0.1, 0.5]);
    const valueOf = (name: string, schema: SchemaNode) =>
      known(name).length > 0 && !this.#chance(this.#spite / 2)
        ? this.#pick(known(name))
        : this.#value(schema, name, 0);
    const encoded = (value: unknown) =>
      encodeURIComponent((typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed());
    const path = template.replace(/\{(\w+)\}/g, (_, name: string) =>
      encoded(valueOf(name, { type: 'string' })),
    );
    const query = parameters
      .filter((parameter) => parameter.in === 'query' && (parameter.required || this.#chance(0.3)))
      .flatMap(({ name, schema }) => {
        const key = this.#chance(this.#spite / 10) ? `${name}[$ne]` : name;
        return [valueOf(name, schema)].flat().map((value) => `${key}=${encoded(value)}`);
      });
    const [{ schema } = { schema: undefined }] = Object.values(requestBody?.content ?? {});
    return { path: `${path}?${query.join('&')}`, body: schema && this.#body(schema, path) };
  }

  /** Few generated specs pass a kind's own rules, so half are sound ones with one field changed. */
  #body(schema: SchemaNode, path: string): string {
    const sound = OFFLINE_RESOURCES.filter(({ kind }) => schema.properties?.kind?.enum?.includes(kind));
    let body = this.#value(schema, '', 0);
    if (sound.length > 0 && this.#chance(0.6)) {
      const own = sound.find(({ name }) => path.endsWith(`/${name}`));
      const extra = Object.entries(body ?? {}).filter(() => this.#chance(0.15));
      body = { ...Object.fromEntries(extra), ...(own ?? { ...this.#pick(sound), name: this.#word() }) };
      if (this.#chance(0.7)) body = this.#changed(body, () => this.#pick(AWKWARD));
    }
    if (this.#chance(this.#spite)) body = this.#changed(body, () => this.#pick(MISFITS));
    const text = JSON.stringify(pinned(body));
    return this.#chance(this.#spite / 10) ? text.slice(0, -1) : text;
  }

  #changed(value: unknown, replacement: () => unknown): unknown {
    const keys = typeof value === 'object' ? Object.keys(value ?? {}).filter((key) => key !== 'kind') : [];
    if (keys.length === 0 || this.#chance(0.1)) return replacement();
    const [key, copy] = [this.#pick(keys), structuredClone(value) as Record<string, unknown>];
    return Object.assign(copy, { [key]: this.#changed(copy[key], replacement) });
  }

  #value(node: SchemaNode, key: string, depth: number): unknown {
    const schema = this.#pick(variantsOf(node));
    if (schema.enum) return this.#pick(schema.enum);
    const awkward = this.#chance(this.#spite);
    const some = (least = 0) => Array.from({ length: depth > 4 ? least : least + this.#pick([0, 1, 2]) });
    switch (this.#pick([schema.type ?? ['string', 'number', 'object', 'array', 'null']].flat())) {
      case 'string':
        if (schema.format === 'date-time') return awkward ? this.#pick(TIMES) : TIMES[0];
        return awkward ? this.#pick(AWKWARD) : this.#pick(LIKELY[key] ?? [this.#word()]);
      case 'integer':
      case 'number':
        return awkward ? this.#pick([...NUMBERS, schema.maximum ?? 3]) : Math.max(1, schema.minimum ?? 1);
      case 'boolean':
        return this.#chance(0.5);
      case 'array':
        return some(schema.minItems).map(() => this.#value(schema.items ?? {}, key, depth + 1));
      case 'object': {
        const { properties = {}, required = [], additionalProperties: other = true } = schema;
        const named = Object.entries(properties).filter(
          ([name, { readOnly }]) =>
            required.includes(name) || (!readOnly && name !== 'template' && this.#chance(0.25)),
        );
        const free = (other === false ? [] : some()).map(
          () =>
            [awkward ? this.#pick(AWKWARD) : this.#word(), other === true ? {} : other] as [
              string,
              SchemaNode,
            ],
        );
        return Object.fromEntries(
          [...named, ...free].map(([name, child]) => [name, this.#value(child, name, depth + 1)]),
        );
      }
      default:
        return null;
    }
  }

  #word(): string {
    return this.#pick(['alpha', 'beta', 'gamma', 'id']);
  }

  #chance(share: number): boolean {
    return (
      createHash('md5').update(`${this.#seed}/${this.#draws++}`).digest().readUInt32LE() < share * 2 ** 32
    );
  }

  #pick<T>(choices: readonly T[]): T {
    return choices.find((_, index) => this.#chance(1 / (choices.length - index)))!;
  }
}
