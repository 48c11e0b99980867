import { resourceKinds } from '../../src/contract/kinds.ts';
import { API_BASE, type Operation } from '../../src/contract/operation.ts';
import { operations } from '../../src/contract/operations.ts';
import { commonSpecFields } from '../../src/contract/resource.ts';
import { settings } from '../../src/platform/settings.ts';

interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  items?: Schema;
  required?: string[];
  properties?: Record<string, Schema>;
}

const code = (text: string) => `\`${text}\``;
/** Outside code, a description's own * and < would be read as markup. */
const prose = (text = '') =>
  text.replaceAll(/`[^`]*`|[*<]/g, (found) => (found.length > 1 ? found : `\\${found}`));

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

function page(title: string, ...parts: string[]): string {
  return `${['<!-- Written by `npm run docs`. -->', `# ${title}`, ...parts].join('\n\n')}\n`;
}

function typeOf({ type = 'any', enum: values, items }: Schema): string {
  if (values) return values.flatMap((value) => (typeof value === 'string' ? code(value) : [])).join(', ');
  if (items) return `list of ${typeOf(items)}`;
  return [type]
    .flat()
    .filter((each) => each !== 'null')
    .join(' or ');
}

/** An object's own fields follow it, and those of the objects within them are left to the OpenAPI document. */
function fieldRows({ properties = {}, required = [] }: Schema, prefix = ''): string[][] {
  return Object.entries(properties).flatMap(([name, field]) => [
    [
      code(prefix + name) + (required.includes(name) ? ' (required)' : ''),
      typeOf(field),
      prose(field.description),
    ],
    ...(prefix ? [] : fieldRows(field.items ?? field, `${name}${field.items ? '[]' : ''}.`)),
  ]);
}

const fieldTable = (schema: Schema) => table(['Field', 'Type', 'Meaning'], fieldRows(schema));

function resourcesPage(): string {
  const kinds = resourceKinds.flatMap(({ kind, collection, spec }) => {
    const { properties = {}, required } = spec as Schema;
    const own = Object.entries(properties).filter(([name]) => !(name in commonSpecFields));
    const fields = fieldTable({ properties: Object.fromEntries(own), required });
    return [`## ${kind}`, `At ${code(`${API_BASE}/${collection}`)}.`, fields];
  });
  return page(
    'Resources',
    'In a file, each has `apiVersion: heddle/v1`, its `kind`, and these fields beside its own. Fields that depend on a type, such as a ' +
      "system's `config`, are on that type's page and in the console's API reference.",
    fieldTable({ properties: commonSpecFields as Schema['properties'], required: ['name'] }),
    ...kinds,
  );
}

function routesPage(): string {
  const rows = Object.entries<Operation>(operations)
    .sort(([, a], [, b]) => a.path.localeCompare(b.path, 'en'))
    .map(([id, { method, path, permission, summary }]) => [
      code(`${method} ${path}`),
      code(id),
      permission,
      prose(summary),
    ]);
  return page(
    'Routes',
    `All are below ${code(API_BASE)}. [The API](../api.md) has what they share. The id is what the typed client calls a route.`,
    table(['Route', 'Id', '[Permission](../permissions.md)', 'Does'], rows),
  );
}

function settingsPage(): string {
  const hasFile = (variable: string) => settings.some((other) => other.variable === `${variable}_FILE`);
  const rows = settings
    .filter(({ variable }) => !variable.endsWith('_FILE'))
    .map(({ variable, description, default: fallback }) => [
      code(variable) + (hasFile(variable) ? ' †' : ''),
      fallback ? code(fallback) : '',
      prose(description),
    ]);
  return page(
    'Settings',
    'Each is a variable and a flag: `HEDDLE_MONGO_URL` is `--mongo-url`. Only that one is required. Those marked † may hold a secret, and ' +
      'also have a form that names a file: `HEDDLE_MONGO_URL_FILE`. See [Deployment](../deployment.md).',
    table(['Variable', 'Default', 'Meaning'], rows),
  );
}

export const referencePages = { resources: resourcesPage, routes: routesPage, settings: settingsPage };
