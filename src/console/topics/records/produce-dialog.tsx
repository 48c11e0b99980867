import { Alert, Checkbox, Group, NativeSelect, Stack, Text, Textarea } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { PLAIN_FORMATS } from '../../../contract/schemas/payload.ts';
import type { Encoding, ProduceRequest, TopicRecord } from '../../../contract/schemas/records.ts';
import type { Topic } from '../../../contract/topics/topic.ts';
import { useApi, useApiMutation } from '../../shared/api.ts';
import { ConfirmDialog } from '../../shared/confirm-dialog.tsx';
import { formatBytes } from '../../shared/format.ts';

import { fromPairs, PairsField, type Pair } from '../../shared/forms/pairs-field.tsx';
import { ProblemAlert } from '../../shared/states.tsx';
import { usePreview } from '../../shared/use-preview.ts';
import { encodingOf, formatLabels, payloadText, type Payload } from '../../shared/payload.ts';

interface Draft {
  text: string;
  encoding: Encoding;
}

function draftOf(payload: Payload | undefined, indent: number): Draft {
  if (!payload || payload.info.format === 'null') return { text: '', encoding: {} };
  return { text: payloadText(payload.data, payload.info, indent), encoding: encodingOf(payload.info) };
}

function encodingLabel({ format, subject, schemaId }: Encoding): string {
  if (format && format !== 'registry')
    return format === 'bytes' ? 'Bytes, from base64' : formatLabels[format];
  return subject ?? (schemaId === undefined ? 'Automatic' : `Schema ${schemaId}`);
}

interface PartProps {
  label: 'Key' | 'Value';
  subjects: string[];
  draft: Draft;
  onChange: (draft: Draft) => void;
}

function PartField({ label, subjects, draft, onChange }: PartProps): ReactNode {
  const [first] = useState(draft.encoding);
  const encodings = [
    {},
    first,
    ...subjects.map((subject) => ({ subject })),
    ...PLAIN_FORMATS.map((format) => ({ format })),
  ];
  const options = new Map(encodings.map((encoding) => [JSON.stringify(encoding), encodingLabel(encoding)]));
  return (
    <Stack gap={4}>
      <Group justify="space-between" align="flex-end">
        <Text fw={500} aria-hidden>
          {label}
        </Text>
        <NativeSelect
          size="xs"
          maw="70%"
          aria-label={`Write the ${label.toLowerCase()} as`}
          data={[...options].map(([value, text]) => ({ value, label: text }))}
          value={JSON.stringify(draft.encoding)}
          onChange={(event) => onChange({ ...draft, encoding: JSON.parse(event.target.value) as Encoding })}
        />
      </Group>
      <Textarea
        aria-label={label}
        placeholder={label === 'Key' ? 'No key' : undefined}
        data-autofocus={label === 'Value' || undefined}
        autosize
        minRows={label === 'Key' ? 1 : 7}
        maxRows={16}
        spellCheck={false}
        classNames={{ input: 'code' }}
        value={draft.text}
        onChange={(event) => onChange({ ...draft, text: event.target.value })}
      />
    </Stack>
  );
}

interface ProduceDialogProps {
  topic: Topic;
  /** A record to start from. */
  like?: TopicRecord;
  onClose: () => void;
}

export function ProduceDialog({
  topic: { topic, system, partitions },
  like,
  onClose,
}: ProduceDialogProps): ReactNode {
  const likeHeaders = Object.entries(like?.headers ?? {});
  const textHeaders = likeHeaders.filter(
    (pair): pair is Pair => pair[1] === null || typeof pair[1] === 'string',
  );
  // Kafka compares keys byte by byte, so a JSON key is not indented.
  const [key, setKey] = useState(() => draftOf(like && { data: like.key, info: like.keyInfo }, 0));
  const [value, setValue] = useState(() => draftOf(like && { data: like.value, info: like.valueInfo }, 2));
  const [tombstone, setTombstone] = useState(like?.valueInfo.format === 'null');
  const [headers, setHeaders] = useState(textHeaders);
  const [partition, setPartition] = useState(String(like?.partition ?? ''));
  const linked = useApi('subjects.list', { query: { system, topic } }, { refresh: false }).data?.items ?? [];
  const subjectsOf = (part: string): string[] =>
    linked
      .filter(({ topics }) => topics.some((link) => link.topic === topic && link.part === part))
      .map(({ subject }) => subject);

  const body: ProduceRequest = {
    ...(key.text && { keyText: key.text, keyEncoding: key.encoding }),
    ...(tombstone ? { value: null } : { valueText: value.text, valueEncoding: value.encoding }),
    headers: fromPairs(headers),
    partition: partition ? Number(partition) : undefined,
  };
  const check = usePreview(
    'records.produce',
    value.text && !tombstone ? { params: { topic }, query: { system, dryRun: true }, body } : undefined,
  );
  const produce = useApiMutation('records.produce', {
    done: (record) => `Wrote offset ${record.offset} of partition ${record.partition}.`,
    onSuccess: onClose,
  });
  const unedited = JSON.stringify(produce.variables?.body) === JSON.stringify(body);
  const written = check.data?.valueInfo;
  return (
    <ConfirmDialog
      size="lg"
      title={`Produce a record to ${topic}`}
      confirmLabel="Produce"
      mutation={{ isPending: produce.isPending, error: unedited && !check.error ? produce.error : null }}
      onConfirm={() => produce.mutate({ params: { topic }, query: { system }, body })}
      onClose={onClose}
    >
      <PartField label="Key" subjects={subjectsOf('key')} draft={key} onChange={setKey} />
      {!tombstone && (
        <PartField label="Value" subjects={subjectsOf('value')} draft={value} onChange={setValue} />
      )}

      <ProblemAlert error={check.error} />
      {written && (
        <Text size="xs" c="green" role="status">
          {written.schemaId === null ? 'No schema applies' : `It fits schema ${written.schemaId}`}:{' '}
          {formatBytes(written.size ?? 0)} of {formatLabels[written.format]}.
        </Text>
      )}
      <Group justify="space-between">
        <Checkbox
          label="A tombstone, with no value"
          checked={tombstone}
          onChange={(event) => setTombstone(event.target.checked)}
        />
        <NativeSelect
          size="xs"
          aria-label="Partition to write to"
          data={[
            { value: '', label: 'Partition: by its key' },
            ...Array.from({ length: partitions }, (_, index) => ({
              value: String(index),
              label: `Partition ${index}`,
            })),
          ]}
          value={partition}
          onChange={(event) => setPartition(event.target.value)}
        />
      </Group>
      <PairsField noun="header" pairs={headers} onChange={setHeaders} />
      {textHeaders.length < likeHeaders.length && (
        <Alert color="yellow" py={6} role="note">
          Headers that repeat or are not text were not copied.
        </Alert>
      )}
    </ConfirmDialog>
  );
}
