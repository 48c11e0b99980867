import type { JsonSchema } from '../shared/json-schema.ts';

type Content = Record<string, { schema: JsonSchema }>;

interface OpenApiOperation {
  operationId: string;
  tags: string[];
  summary: string;
  description?: string;
  'x-permission': string;
  parameters: {
    name: string;
    in: 'path' | 'query';
    required: boolean;
    description?: string;
    schema: JsonSchema;
  }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

export interface OpenApiDocument {
  paths: Record<string, Record<string, OpenApiOperation>>;
  components: { schemas: { Problem: JsonSchema } };
}

export interface Endpoint extends OpenApiOperation {
  method: string;
  path: string;
}

export function endpointsOf({ paths }: OpenApiDocument): Endpoint[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path,
    })),
  );
}

export function schemaOf(part: { content?: Content } | undefined): JsonSchema | undefined {
  return Object.values(part?.content ?? {})[0]?.schema;
}

/** The parameters as the fields of one object. */
export function parametersOf({ parameters }: Endpoint): JsonSchema {
  return {
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
    properties: Object.fromEntries(
      parameters.map(({ name, description, schema }) => [name, { ...schema, description }]),
    ),
  };
}

export function curlCommand(
  { method, path, parameters, requestBody }: Endpoint,
  base: string,
  withToken: boolean,
): string {
  const query = parameters
    .filter((one) => one.in === 'query' && one.required)
    .map(({ name }) => `${name}={${name}}`);
  const url = `${base}${path}${query.length > 0 ? `?${query.join('&')}` : ''}`.replace(
    /\{(\w+)\}/g,
    (_, name: string) => name.toUpperCase(),
  );
  const [type] = Object.keys(requestBody?.content ?? {});
  const data = type === 'application/json' ? '-d @body.json' : '--data-binary @FILE';
  return [
    `curl ${method === 'GET' ? '' : `-X ${method} `}'${url}'`,
    ...(withToken ? ['-H "Authorization: Bearer $HEDDLE_TOKEN"'] : []),
    ...(type ? [`-H 'Content-Type: ${type}' ${data}`] : []),
  ].join(' \\\n  ');
}
