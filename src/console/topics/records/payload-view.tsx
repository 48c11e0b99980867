import { Alert, Badge, Group, SegmentedControl, Stack, Title } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { SubjectLink } from '../../schemas/subject-values.tsx';
import { useApi } from '../../shared/api.ts';
import { CodeBlock } from '../../shared/code-block.tsx';
import { formatBytes } from '../../shared/format.ts';
import { Explained, Muted } from '../../shared/values.tsx';
import { formatLabels, hexDump, hexPreview, isVerbatim, payloadText, type Payload } from './payload.ts';

const PREVIEW_LENGTH = 300;

/** Dims the names in a line of JSON, so that the eye finds the values. */
function dimNames(json: string): ReactNode[] {
  return json
    .split(/("(?:[^"\\]|\\.)*"\s*:?)/)
    .map((part, index) => (index % 2 === 1 && part.endsWith(':') ? <i key={index}>{part}</i> : part));
}

/** One line for a table. `absent` is what a null is called. */
export function PayloadPreview({ data, info, absent }: Payload & { absent: ReactNode }): ReactNode {
  if (info.format === 'null') return absent;
  if (info.size === 0) return <Muted>empty</Muted>;
  const text =
    info.format === 'bytes' ? hexPreview(String(data)) : payloadText({ data, info }).slice(0, PREVIEW_LENGTH);
  return (
    <Group gap={6} wrap="nowrap">
      {info.format === 'bytes' && (
        <Badge color={info.problem ? 'yellow' : 'gray'}>
          <Explained reason={info.problem}>{info.problem ? 'Not decoded' : 'Bytes'}</Explained>
        </Badge>
      )}
      <span className="code record-preview">{isVerbatim(info) ? text : dimNames(text)}</span>
    </Group>
  );
}

function SchemaOfId({ id, system }: { id: number; system: string }): ReactNode {
  const query = useApi(
    'subjects.schema',
    { params: { id: String(id) }, query: { system } },
    { refresh: false },
  );
  const registered = query.data?.versions[0];
  return (
    <>
      <Muted>schema {id}</Muted>
      {registered && <SubjectLink {...registered} system={system} />}
    </>
  );
}

function Bytes({ label, base64 }: { label: string; base64: string }): ReactNode {
  const [view, setView] = useState('Hex');
  return (
    <>
      <CodeBlock label={label}>{view === 'Hex' ? hexDump(base64) : base64}</CodeBlock>
      <Group>
        <SegmentedControl
          aria-label={`${label} as`}
          data={['Hex', 'Base64']}
          value={view}
          onChange={setView}
        />
      </Group>
    </>
  );
}

/** A key or a value in full, with how it was read. */
export function PayloadView(props: Payload & { label: string; absent: string; system: string }): ReactNode {
  const { data, info, label, absent, system } = props;
  return (
    <Stack gap={6}>
      <Group gap="xs" fz="xs">
        <Title order={3}>{label}</Title>
        <Badge color="gray">{formatLabels[info.format]}</Badge>
        {info.size !== null && <Muted>{formatBytes(info.size)}</Muted>}
        <Muted>{info.messageType}</Muted>
        {info.schemaId !== null && !info.problem && <SchemaOfId id={info.schemaId} system={system} />}
      </Group>
      {(info.problem ?? info.truncated) && (
        <Alert color="yellow" py={6} role="note">
          {info.problem} {info.truncated && 'It is too large to show whole. This is its start.'}
        </Alert>
      )}
      {info.format === 'null' ? (
        <Muted>{absent}</Muted>
      ) : info.format === 'bytes' ? (
        <Bytes label={label} base64={String(data)} />
      ) : (
        <CodeBlock label={label}>{payloadText(props, 2)}</CodeBlock>
      )}
    </Stack>
  );
}
