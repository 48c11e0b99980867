import { Button, CloseButton, Group, Stack, Text, TextInput } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { SchemaReference } from '../../contract/schemas/schema.ts';

interface ReferencesFieldProps {
  references: SchemaReference[];
  onChange: (references: SchemaReference[]) => void;
}

export function ReferencesField({ references, onChange }: ReferencesFieldProps): ReactNode {
  return (
    <Stack role="group" aria-label="References" gap={6}>
      {references.length > 0 && <Text fw={500}>References</Text>}
      {references.map((reference, index) => {
        const label = `Reference ${index + 1}`;
        const edit = (edits: Partial<SchemaReference>): void =>
          onChange(references.with(index, { ...reference, ...edits }));
        return (
          <Group key={index} gap={6} wrap="nowrap">
            <TextInput
              required
              flex={1}
              aria-label={`${label} name`}
              placeholder="Full name, $ref or imported file"
              value={reference.name}
              onChange={(event) => edit({ name: event.target.value })}
            />
            <TextInput
              required
              flex={1}
              aria-label={`${label} subject`}
              placeholder="Subject"
              value={reference.subject}
              onChange={(event) => edit({ subject: event.target.value })}
            />
            <TextInput
              required
              type="number"
              min={1}
              w={90}
              aria-label={`${label} version`}
              placeholder="Version"
              value={reference.version || ''}
              onChange={(event) => edit({ version: Number(event.target.value) })}
            />
            <CloseButton
              aria-label={`Remove ${label.toLowerCase()}`}
              onClick={() => onChange(references.toSpliced(index, 1))}
            />
          </Group>
        );
      })}
      <Group>
        <Button
          variant="subtle"
          size="compact-sm"
          leftSection={<IconPlus size={14} />}
          onClick={() => onChange([...references, { name: '', subject: '', version: 1 }])}
        >
          Add a reference
        </Button>
      </Group>
    </Stack>
  );
}
