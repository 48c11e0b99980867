import { Alert, List, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { SchemaCheck } from '../../contract/schemas/subjects.ts';
import { sentenceCase } from '../shared/format.ts';
import { Panel } from '../shared/page.tsx';
import { FieldChanges } from './field-table.tsx';
import { UsageTable } from './usage-table.tsx';

function Verdict({
  compatible,
  compatibility,
  messages,
  latestVersion,
  existingVersion,
}: SchemaCheck): ReactNode {
  const level = `The subject's level is ${sentenceCase(compatibility).toLowerCase()}.`;
  if (existingVersion !== null)
    return (
      <Alert color="gray" py="xs">
        Version {existingVersion} already holds this schema.
      </Alert>
    );
  if (latestVersion === null)
    return (
      <Alert color="green" py="xs">
        The schema is valid, and will be the subject's first version.
      </Alert>
    );
  if (compatibility === 'NONE')
    return (
      <Alert color="yellow" py="xs">
        {level} Nothing was checked, and readers may break.
      </Alert>
    );
  if (compatible)
    return (
      <Alert color="green" py="xs">
        Compatible with version {latestVersion}. {level}
      </Alert>
    );
  return (
    <Alert color="red" py="xs" style={{ overflowWrap: 'anywhere' }}>
      <b>Not compatible.</b> {level}
      <List size="sm" mt={4}>
        {messages.map((message, index) => (
          <List.Item key={index}>{message}</List.Item>
        ))}
      </List>
    </Alert>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'start' });
}

/** What a check found. It scrolls into view, since the button that asked for it now registers. */
export function Findings({ result, system }: { result: SchemaCheck; system: string }): ReactNode {
  const { existingVersion, latestVersion, changes, usage } = result;
  return (
    <Stack ref={reveal} gap="sm" style={{ scrollMarginTop: 72 }}>
      <Verdict {...result} />
      {existingVersion === null && latestVersion !== null && (
        <Panel title="What changes" flush>
          <FieldChanges changes={changes} />
        </Panel>
      )}
      {existingVersion === null && usage.length > 0 && (
        <Panel title="Who is affected" flush>
          <UsageTable usage={usage} system={system} />
        </Panel>
      )}
    </Stack>
  );
}
