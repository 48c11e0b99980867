import { NumberInput, SimpleGrid, Switch, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { SystemSpec } from '../../contract/systems.ts';
import { NewTopic } from '../../contract/topics/topic.ts';
import { SchemaInput, type SchemaDraft } from '../schemas/schema-input.tsx';
import { useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { path } from '../shared/url-state.ts';
import { fromPairs, type Pair } from '../shared/forms/pairs-field.tsx';
import { within } from './system.tsx';
import { NotesFields, SettingsField, type Notes } from './topic-fields.tsx';

const nameRule = NewTopic.properties.topic as { pattern?: string };

export function NewTopicDialog({
  system,
  onClose,
}: {
  system: SystemSpec<'kafka'>;
  onClose: () => void;
}): ReactNode {
  const navigate = useNavigate();
  const [topic, setTopic] = useState('');
  const [sizes, setSizes] = useState<Pick<NewTopic, 'partitions' | 'replicationFactor'>>({});
  const [notes, setNotes] = useState<Notes>({});
  const [pairs, setPairs] = useState<Pair[]>([]);
  const [withSchema, setWithSchema] = useState(false);
  const [draft, setDraft] = useState<SchemaDraft>({ type: 'AVRO', schema: '' });
  const create = useApiMutation('topics.create', {
    done: `Created topic ${topic}.`,
    onSuccess: () => void navigate(within(system.name, path('topics', topic))),
  });
  const validName = new RegExp(nameRule.pattern!).test(topic);
  const body = {
    topic,
    ...sizes,
    ...notes,
    settings: fromPairs(pairs) as Record<string, string>,
    schema: withSchema ? draft : undefined,
  };
  const size = (key: keyof typeof sizes, label: string): ReactNode => (
    <NumberInput
      label={label}
      placeholder="The broker's default"
      hideControls
      allowDecimal={false}
      allowNegative={false}
      onChange={(value) => setSizes({ ...sizes, [key]: value === '' ? undefined : Number(value) })}
    />
  );
  return (
    <ConfirmDialog
      size="lg"
      title="New topic"
      confirmLabel="Create"
      disabled={!validName || (withSchema && !draft.schema.trim())}
      mutation={create}
      onConfirm={() => create.mutate({ query: { system: system.name }, body })}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        placeholder="shop.orders"
        data-autofocus
        autoComplete="off"
        error={topic && !validName && 'Kafka allows only letters, digits, dots, underscores and hyphens.'}
        value={topic}
        onChange={(event) => setTopic(event.target.value)}
      />
      <SimpleGrid cols={2} spacing="sm">
        {size('partitions', 'Partitions')}
        {size('replicationFactor', 'Replication factor')}
      </SimpleGrid>
      <NotesFields edits={notes} onChange={setNotes} />
      <SettingsField pairs={pairs} onChange={setPairs} />
      {system.config.registry && (
        <Switch
          label="Register a schema for its values"
          description={withSchema && `Under the subject ${topic || '<topic>'}-value`}
          checked={withSchema}
          onChange={(event) => setWithSchema(event.target.checked)}
        />
      )}
      {withSchema && <SchemaInput draft={draft} onChange={setDraft} />}
    </ConfirmDialog>
  );
}
