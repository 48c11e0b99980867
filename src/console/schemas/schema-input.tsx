import { Button, FileButton, Group, SegmentedControl, Stack, Textarea } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { SchemaType } from '../../contract/schemas/schema.ts';
import { typeLabels } from './subject-values.tsx';

export interface SchemaDraft {
  type: SchemaType;
  schema: string;
}

const examples: Record<SchemaType, string> = {
  AVRO: '{\n  "type": "record",\n  "name": "Order",\n  "fields": [{ "name": "id", "type": "long" }]\n}',
  JSON: '{\n  "type": "object",\n  "properties": { "id": { "type": "integer" } }\n}',
  PROTOBUF: 'syntax = "proto3";\n\nmessage Order {\n  int64 id = 1;\n}',
};

/** A schema's language and its text, typed or taken from a file. */
export function SchemaInput({
  draft,
  onChange,
}: {
  draft: SchemaDraft;
  onChange: (draft: SchemaDraft) => void;
}): ReactNode {
  const load = async (file: File): Promise<void> => {
    const type = /\.proto$/i.test(file.name) ? 'PROTOBUF' : /\.avsc$/i.test(file.name) ? 'AVRO' : draft.type;
    onChange({ type, schema: await file.text() });
  };
  return (
    <Stack gap={6}>
      <Group justify="space-between">
        <SegmentedControl
          aria-label="Schema type"
          data={Object.entries(typeLabels).map(([value, label]) => ({ value, label }))}
          value={draft.type}
          onChange={(type) => onChange({ ...draft, type: type as SchemaType })}
        />
        <FileButton
          inputProps={{ 'aria-label': 'Schema file' }}
          onChange={(file) => void (file && load(file))}
        >
          {(props) => (
            <Button variant="subtle" leftSection={<IconUpload size={14} />} {...props}>
              Open a file
            </Button>
          )}
        </FileButton>
      </Group>
      <Textarea
        aria-label="Schema text"
        placeholder={examples[draft.type]}
        autosize
        minRows={8}
        maxRows={18}
        spellCheck={false}
        classNames={{ input: 'code' }}
        value={draft.schema}
        onChange={(event) => onChange({ ...draft, schema: event.target.value })}
      />
    </Stack>
  );
}
