import { Badge, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { PayloadInfo, RecordContent } from '../../contract/schemas/payload.ts';
import { CodeBlock } from './code-block.tsx';
import { formatBytes } from './format.ts';

/** A key or a value as a person would type it. */
export function payloadText(value: unknown, { format, exactJson, truncated }: PayloadInfo): string {
  const plain = truncated || format === 'text' || format === 'bytes' || format === 'int64';
  return exactJson ?? (plain ? String(value) : JSON.stringify(value, null, 2));
}

function Payload({ title, value, info }: { title: string; value: unknown; info: PayloadInfo }): ReactNode {
  return (
    <Stack gap={4}>
      <Group gap={6}>
        <Text fw={600}>{title}</Text>
        <Badge color="gray">{info.format === 'bytes' ? 'bytes in base64' : info.format}</Badge>
        <Text size="xs" c="dimmed">
          {info.size !== null && formatBytes(info.size)}
          {info.truncated && ', of which only the start is shown'}
        </Text>
      </Group>
      {info.problem && <Text c="orange">{info.problem}</Text>}
      {info.format !== 'null' && <CodeBlock label={title}>{payloadText(value, info)}</CodeBlock>}
    </Stack>
  );
}

export function RecordContentView({ record }: { record: RecordContent }): ReactNode {
  return (
    <>
      <Payload title="Key" value={record.key} info={record.keyInfo} />
      <Payload title="Value" value={record.value} info={record.valueInfo} />
      {Object.keys(record.headers).length > 0 && (
        <Stack gap={4}>
          <Text fw={600}>Headers</Text>
          <CodeBlock label="Headers">{JSON.stringify(record.headers, null, 2)}</CodeBlock>
        </Stack>
      )}
    </>
  );
}
