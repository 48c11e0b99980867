import { Button, FileButton, Group, NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { MAX_LIMIT } from '../../contract/list.ts';
import { Allowed } from '../shared/allowed.tsx';
import { useApi, useApiMutation } from '../shared/api.ts';

interface JarFieldProps {
  label: string;
  value: string | null | undefined;
  error: string | undefined;
  onChange: (id: string | undefined) => void;
}

export function JarField({ label, value, error, onChange }: JarFieldProps): ReactNode {
  const jars = useApi('jars.list', { query: { limit: MAX_LIMIT } }, { refresh: false }).data?.items ?? [];
  const upload = useApiMutation('jars.upload', { onSuccess: ({ id }) => onChange(id), notifyError: true });
  const send = async (file: File | null): Promise<void> => {
    if (file) upload.mutate({ query: { name: file.name }, body: new Uint8Array(await file.arrayBuffer()) });
  };
  return (
    <Group gap="xs" align="flex-start" wrap="nowrap">
      <NativeSelect
        flex={1}
        label={label}
        error={error}
        data={[
          { value: '', label: 'None' },
          ...jars.map(({ id, name }) => ({ value: id, label: `${name} (${id.slice(0, 8)})` })),
        ]}
        value={value ?? ''}
        onChange={(event) => onChange(event.target.value || undefined)}
      />
      <Allowed to="admin">
        <FileButton
          accept=".jar"
          inputProps={{ 'aria-label': 'Jar file' }}
          onChange={(file) => void send(file)}
        >
          {(props) => (
            <Button {...props} variant="default" mt={24} loading={upload.isPending}>
              Upload a jar
            </Button>
          )}
        </FileButton>
      </Allowed>
    </Group>
  );
}
