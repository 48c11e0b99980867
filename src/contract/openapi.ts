import type { TSchema } from 'typebox';
import { API_BASE, fillPath, type Operation } from './operation.ts';
import { Problem } from './problem.ts';

type Section = Record<string, unknown>;

function content(schema: TSchema, type = 'application/json'): Section {
  return { content: { [type]: { schema } } };
}

const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  required: false,
  description: 'Any text that tells this request from others.',
  schema: { type: 'string' },
};

function parameters({ path, query, idempotent }: Operation): Section[] {
  const inPath: Section[] = [];
  fillPath(path, (name) => {
    inPath.push({
      name,
      in: 'path',
      required: true,
      description: 'URL-encoded.',
      schema: { type: 'string' },
    });
    return name;
  });
  const required: string[] = query?.required ?? [];
  const inQuery = Object.entries(query?.properties ?? {}).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    description: (schema as { description?: string }).description,
    schema,
  }));
  return [...inPath, ...inQuery, ...(idempotent ? [IDEMPOTENCY_KEY] : [])];
}

const FILE = { type: 'string', format: 'binary' };

function success(operation: Operation): Section {
  const { summary: description, response, status = 200, stream, download } = operation;
  if (!response && !download) return { 204: { description: 'Done' } };
  const json = response && { [stream ? 'application/x-ndjson' : 'application/json']: { schema: response } };
  const files = Object.fromEntries((download ?? []).map((type) => [type, { schema: FILE }]));
  return { [status]: { description, content: { ...json, ...files } } };
}

function describe(id: string, operation: Operation): Section {
  const { summary, description, permission, body, upload } = operation;
  const problem = content({ $ref: '#/components/schemas/Problem' }, 'application/problem+json');
  return {
    operationId: id,
    tags: id.split('.', 1),
    summary,
    description,
    'x-permission': permission,
    ...(permission === 'public' && { security: [] }),
    parameters: parameters(operation),
    ...(body && { requestBody: { required: true, ...content(body) } }),
    ...(upload && {
      requestBody: { required: true, ...content(FILE, upload.type) },
    }),
    responses: { ...success(operation), default: { description: 'A problem', ...problem } },
  };
}

export function openApiDocument(
  operations: Record<string, Operation>,
  version: string,
  basePath: string,
): Section {
  const paths: Record<string, Section> = {};
  for (const [id, operation] of Object.entries(operations)) {
    (paths[operation.path] ??= {})[operation.method.toLowerCase()] = describe(id, operation);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Heddle', version, license: { name: 'Apache-2.0', identifier: 'Apache-2.0' } },
    servers: [{ url: basePath + API_BASE }],
    security: [{ token: [] }],
    paths,
    components: { schemas: { Problem }, securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  };
}
