import { Alert, Badge, Group, SegmentedControl, Stack, Text, Title } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { RecordContent } from '../../contract/schemas/payload.ts';
import { CodeBlock } from './code-block.tsx';
import { DataTable, type Column } from './data-table.tsx';
import { formatBytes } from './format.ts';
import { Panel } from './page.tsx';
import { formatLabels, hexDump, hexPreview, isVerbatim, payloadText, type Payload } from './payload.ts';
import { Explained, Muted } from './values.tsx';

const PREVIEW_LENGTH = 300;

/** Dims the names in a line of JSON, so that the eye finds the values. */
function dimNames(json: string): ReactNode[] {
  return json.split(/("(?:[^"\\]|\\.)*"\s*:?)/).map((part, index) =>
    index % 2 === 1 && part.endsWith(':') ? (
      <span key={index} style={{ color: 'var(--mantine-color-dimmed)' }}>
        {part}
      </span>
    ) : (
      part
    ),
  );
}

/** One line for a table. `absent` is what a null is called. */
export function PayloadPreview({ data, info, absent }: Payload & { absent: ReactNode }): ReactNode {
  if (info.format === 'null') return absent;
  if (info.size === 0) return <Muted>empty</Muted>;
  const bytes = info.format === 'bytes';
  const text = bytes ? hexPreview(String(data)) : payloadText(data, info, 0).slice(0, PREVIEW_LENGTH);
  return (
    <Group gap={6} wrap="nowrap">
      {bytes && (
        <Badge color={info.problem ? 'yellow' : 'gray'}>
          <Explained reason={info.problem}>{info.problem ? 'Not decoded' : 'Bytes'}</Explained>
        </Badge>
      )}
      <Text size="xs" ff="monospace" truncate>
        {isVerbatim(info) ? text : dimNames(text)}
      </Text>
    </Group>
  );
}

interface PayloadViewProps extends Payload {
  label: string;
  absent: string;
  /** Leads from a schema's id to its subject. */
  schemaLink?: (id: number) => ReactNode;
}

function PayloadView({ data, info, label, absent, schemaLink }: PayloadViewProps): ReactNode {
  const { format, size, schemaId, problem, truncated } = info;
  const [bytesAs, setBytesAs] = useState('Hex');
  const facts = [
    size !== null && formatBytes(size),
    info.messageType,
    schemaId !== null && `schema ${schemaId}`,
  ];
  return (
    <Stack gap={6}>
      <Group gap="xs" fz="xs">
        <Title order={3}>{label}</Title>
        <Badge color="gray">{formatLabels[format]}</Badge>
        <Muted>{format === 'null' ? absent : facts.filter(Boolean).join(' · ')}</Muted>
        {schemaId !== null && !problem && schemaLink?.(schemaId)}
        {format === 'bytes' && (
          <SegmentedControl
            ml="auto"
            aria-label={`${label} as`}
            data={['Hex', 'Base64']}
            value={bytesAs}
            onChange={setBytesAs}
          />
        )}
      </Group>
      {(problem ?? truncated) && (
        <Alert color="yellow" py={6} role="note">
          {problem} {truncated && 'It is too large to show whole. This is its start.'}
        </Alert>
      )}
      {format !== 'null' && (
        <CodeBlock label={label}>
          {format === 'bytes' && bytesAs === 'Hex' ? hexDump(String(data)) : payloadText(data, info)}
        </CodeBlock>
      )}
    </Stack>
  );
}

type Header = { id: string; name: string; value: unknown };

function HeaderValue({ value }: Header): ReactNode {
  if (value === null) return <Muted>null</Muted>;
  if (typeof value === 'string') return <span className="code">{value}</span>;
  return (
    <>
      <span className="code">{(value as { base64: string }).base64}</span> <Muted>bytes, in base64</Muted>
    </>
  );
}

const headerColumns: Column<Header>[] = [
  { header: 'Name', width: '35%', cell: ({ name }) => <span className="code">{name}</span> },
  { header: 'Value', cell: (header) => <HeaderValue {...header} /> },
];

/** A record's key, value and headers in full, with how each was read. */
export function RecordContentView({
  record,
  schemaLink,
}: { record: RecordContent } & Pick<PayloadViewProps, 'schemaLink'>): ReactNode {
  const headers = Object.entries(record.headers).flatMap(([name, values]) =>
    [values].flat().map((value, index) => ({ id: `${index} ${name}`, name, value })),
  );
  return (
    <>
      <PayloadView
        label="Key"
        data={record.key}
        info={record.keyInfo}
        absent="The record has no key."
        schemaLink={schemaLink}
      />
      <PayloadView
        label="Value"
        data={record.value}
        info={record.valueInfo}
        absent="A tombstone: it marks its key as deleted."
        schemaLink={schemaLink}
      />
      {headers.length > 0 && (
        <Stack gap={6}>
          <Title order={3}>Headers</Title>
          <Panel flush>
            <DataTable label="Headers" columns={headerColumns} rows={headers} rowKey={({ id }) => id} />
          </Panel>
        </Stack>
      )}
    </>
  );
}
