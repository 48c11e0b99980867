import { SimpleGrid, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { PairsField, type Pair } from '../shared/forms/pairs-field.tsx';
import { settingInWords } from './topic-values.tsx';

export interface Notes {
  description?: string | null;
  owner?: string | null;
  namespace?: string | null;
}

interface NotesProps {
  /** What the topic has now. */
  stored?: Notes;
  /** Only the fields that were touched, so that a derived namespace is not saved as a chosen one. */
  edits: Notes;
  onChange: (edits: Notes) => void;
}

export function NotesFields({ stored, edits, onChange }: NotesProps): ReactNode {
  const bind = (key: keyof Notes): object => ({
    defaultValue: stored?.[key] ?? '',
    onChange: (event: { target: { value: string } }) =>
      onChange({ ...edits, [key]: event.target.value.trim() || null }),
  });
  return (
    <>
      <Textarea
        label="Description"
        placeholder="What it holds"
        autosize
        minRows={2}
        maxRows={10}
        {...bind('description')}
      />
      <SimpleGrid cols={2} spacing="sm">
        <TextInput label="Owner" placeholder="Whom to ask about it" {...bind('owner')} />
        <TextInput label="Namespace" placeholder="From its name or schema" {...bind('namespace')} />
      </SimpleGrid>
    </>
  );
}

/** Offered while typing. Kafka decides which names are valid. */
const commonSettings = [
  'cleanup.policy',
  'compression.type',
  'delete.retention.ms',
  'max.compaction.lag.ms',
  'max.message.bytes',
  'message.timestamp.type',
  'min.cleanable.dirty.ratio',
  'min.compaction.lag.ms',
  'min.insync.replicas',
  'retention.bytes',
  'retention.ms',
  'segment.bytes',
  'segment.ms',
  'unclean.leader.election.enable',
];

export function SettingsField(props: { pairs: Pair[]; onChange: (pairs: Pair[]) => void }): ReactNode {
  return <PairsField noun="setting" suggestions={commonSettings} explain={settingInWords} {...props} />;
}
