import { Box, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { plainSchema } from '../shared/forms/plain-schema.ts';
import { choicesOf, type JsonSchema } from '../shared/json-schema.ts';
import { prose } from '../shared/prose.tsx';

/** What an array or a map holds. */
function elementOf({ items, additionalProperties }: JsonSchema): JsonSchema | undefined {
  return items ?? (typeof additionalProperties === 'object' ? additionalProperties : undefined);
}

function typeLabel(schema: JsonSchema): string {
  const element = elementOf(schema);
  const label = (type: string): string => {
    if (element && type !== 'null') return `${type === 'array' ? 'array' : 'map'} of ${typeLabel(element)}`;
    return type === 'string' && schema.format ? `string (${schema.format})` : type;
  };
  return [schema.type ?? 'any'].flat().map(label).join(' or ');
}

function limitsOf(schema: JsonSchema): string {
  const choices = choicesOf(schema.items ?? schema);
  return [
    choices.length > 0 && `One of: ${choices.join(', ')}.`,
    schema.minimum !== undefined && `At least ${schema.minimum}.`,
    schema.maximum !== undefined && `At most ${schema.maximum}.`,
    schema.default !== undefined && `Default: ${JSON.stringify(schema.default)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** The field and the values that an `if` asks for. */
function conditionOf({ if: condition = {} }: JsonSchema): string {
  return Object.entries(plainSchema(condition).properties ?? {})
    .map(([name, field]) => `${name} ${choicesOf(field).join(', ')}`)
    .join(' and ');
}

function Nested({
  summary,
  schema,
  open,
  input,
}: TreeProps & { summary: string; open?: boolean }): ReactNode {
  return (
    <details open={open}>
      <Text component="summary" size="xs" c="brand" mt={2} style={{ cursor: 'pointer' }}>
        {summary}
      </Text>
      <Box ml={4} pl="md" mt="xs" style={{ borderLeft: '2px solid var(--heddle-line)' }}>
        <SchemaTree schema={schema} input={input} />
      </Box>
    </details>
  );
}

interface TreeProps {
  schema: JsonSchema;
  /** For what a caller sends: marks the required fields. */
  input?: boolean;
}

export function SchemaTree({ schema, input }: TreeProps): ReactNode {
  const tag = schema.discriminator?.propertyName ?? '';
  const fields = Object.entries(schema.properties ?? {}).filter(([, { readOnly }]) => !readOnly);
  if (fields.length === 0 && !schema.oneOf) return <Text>{schema.description ?? typeLabel(schema)}</Text>;
  return (
    <Stack gap="xs">
      {schema.oneOf?.map((variant, index) => (
        <Nested
          key={index}
          summary={`With ${tag} ${choicesOf(variant.properties?.[tag]).join(', ')}`}
          schema={variant}
          input={input}
        />
      ))}
      {fields.map(([name, field]) => {
        const inner = elementOf(field) ?? field;
        return (
          <div key={name}>
            <Group gap="xs">
              <b className="code">{name}</b>
              <Text size="xs" c="dimmed">
                {typeLabel(field)}
              </Text>
              {input && schema.required?.includes(name) && (
                <Text size="xs" c="orange">
                  required
                </Text>
              )}
            </Group>
            <Text>
              {prose(field.description)}{' '}
              <Text span c="dimmed">
                {limitsOf(field)}
              </Text>
            </Text>
            {(inner.properties ?? inner.oneOf) && (
              <Nested summary={`Fields of ${name}`} schema={inner} open={name === 'items'} input={input} />
            )}
          </div>
        );
      })}
      {schema.allOf?.map(
        (part, index) =>
          part.then && (
            <Nested key={index} summary={`With ${conditionOf(part)}`} schema={part.then} input={input} />
          ),
      )}
    </Stack>
  );
}
