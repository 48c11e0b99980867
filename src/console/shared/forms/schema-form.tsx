import { Box, Input, Stack, Switch, Text } from '@mantine/core';
import { Fragment, useMemo, type ReactNode } from 'react';
import { pointer } from '../../../contract/problem.ts';
import { isFields, type Fields, type JsonSchema } from '../json-schema.ts';
import { EntriesField, ListField } from './collection-fields.tsx';
import { descriptionOf, errorOf, titleOf, type FieldProps } from './field-props.ts';
import { plainSchema } from './plain-schema.ts';
import { blankOf, hasFields, isUndecided, shapeOf, withField } from './shapes.ts';
import { ValueField } from './value-field.tsx';

export type { Choices } from './field-props.ts';

function isHidden({ options: { hidden, dependencies = {} } = {} }: JsonSchema, siblings: Fields): boolean {
  return (
    hidden === true ||
    Object.entries(dependencies).some(([key, values]) => ![values].flat().includes(siblings[key]))
  );
}

/** A hidden field shows while it has an error, so that it can be mended. */
function Properties(props: FieldProps): ReactNode {
  const { schema, path, value, onChange, notes } = props;
  const fields = isFields(value) ? value : {};
  const { properties, required } = shapeOf(schema, fields);
  return Object.entries(properties).map(([key, field]) => {
    const own: FieldProps = {
      ...props,
      schema: field,
      path: [...path, key],
      value: Object.hasOwn(fields, key) ? fields[key] : undefined,
      required: required.includes(key),
      onChange: (next) => onChange(withField(schema, fields, key, next)),
    };
    if (isUndecided(schema, key, field) || (isHidden(field, fields) && !errorOf(own, true))) return null;
    return (
      <Fragment key={key}>
        <Field {...own} />
        {notes?.[pointer(own.path)]}
      </Fragment>
    );
  });
}

function Body(props: FieldProps): ReactNode {
  const fields = <Properties {...props} />;
  return props.wide ? <div className="field-grid">{fields}</div> : <Stack gap="sm">{fields}</Stack>;
}

function Section(props: FieldProps): ReactNode {
  const { schema, value, onChange, required } = props;
  const label = titleOf(props);
  const error = errorOf(props, false);
  if (required) {
    return (
      <Stack role="group" aria-label={label} gap="sm" mt="xs">
        <div>
          <Text fw={600}>{schema.title ?? schema.description?.replace(/\.$/, '') ?? label}</Text>
          {schema.options?.infoText && <Input.Description>{descriptionOf(schema)}</Input.Description>}
          {error && <Input.Error>{error}</Input.Error>}
        </div>
        <Body {...props} />
      </Stack>
    );
  }
  return (
    <Stack role="group" aria-label={label} gap="sm">
      <Switch
        label={label}
        description={descriptionOf(schema)}
        error={error}
        checked={value != null}
        onChange={(event) => onChange(event.target.checked ? blankOf(schema) : undefined)}
      />
      {value != null && (
        <Box ml="md" pl="md" style={{ borderLeft: '2px solid var(--heddle-line)' }}>
          <Body {...props} />
        </Box>
      )}
    </Stack>
  );
}

const member = (props: FieldProps): ReactNode =>
  hasFields(props.schema) ? <Properties {...props} /> : <Field {...props} />;

function Field(props: FieldProps): ReactNode {
  const { schema, path, value } = props;
  const { items, additionalProperties: values } = schema;
  if (hasFields(schema)) return <Section {...props} />;
  if (items && hasFields(items) && Array.isArray(value ?? []))
    return (
      <ListField {...props} member={items}>
        {member}
      </ListField>
    );
  if (
    typeof values === 'object' &&
    (values.type ?? hasFields(values)) &&
    isFields(value ?? {}) &&
    path.at(-1) !== 'labels'
  )
    return (
      <EntriesField {...props} member={values}>
        {member}
      </EntriesField>
    );
  return <ValueField {...props} />;
}

/** The form of an object, from a JSON Schema of draft-04, draft-07 or 2020-12. */
export function SchemaFields(props: FieldProps): ReactNode {
  const schema = useMemo(() => plainSchema(props.schema), [props.schema]);
  return <Body {...props} schema={schema} />;
}
