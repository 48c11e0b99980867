import { Button, Group, List, Table, Text, Title } from '@mantine/core';
import { IconRefresh } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Preview } from '../../contract/batch/dataflows.ts';
import { plural } from '../shared/format.ts';
import { Loading } from '../shared/states.tsx';
import { Muted } from '../shared/values.tsx';
import type { Finding, Findings } from './use-findings.ts';

export const PREVIEW_ROWS = 100;

function Rows({ columns, preview }: { columns: Finding['columns']; preview: Preview }): ReactNode {
  if (!columns)
    return (
      <Text c="dimmed" px="md" py="xs">
        There are no rows to show while this operator, or one before it, has an error.
      </Text>
    );
  return (
    <div role="group" aria-label="Rows" tabIndex={0} style={{ overflow: 'auto' }}>
      {preview.badRows.length > 0 && (
        <details className="preview-bad-rows">
          <summary>{plural(preview.badRows.length, 'bad row')} found on the way</summary>
          <List size="xs" aria-label="Bad rows">
            {preview.badRows.map(({ reason, column, text }, index) => (
              <List.Item key={index}>
                {reason} {column !== null && `Column ${column}.`} <span className="code">{text}</span>
              </List.Item>
            ))}
          </List>
        </details>
      )}
      <Table
        className="data-table"
        aria-label="Preview"
        stickyHeader
        horizontalSpacing="md"
        verticalSpacing={3}
      >
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ name, type }) => (
              <Table.Th key={name} pl="md">
                <Text span inherit fw={600} c="var(--mantine-color-text)">
                  {name}
                </Text>{' '}
                {type.toLowerCase()}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {preview.rows.map((row, index) => (
            <Table.Tr key={index}>
              {row.map((value, at) => (
                <Table.Td key={at} pl="md">
                  {value === null ? (
                    <Muted>null</Muted>
                  ) : (
                    <div className="code preview-value" title={value}>
                      {value}
                    </div>
                  )}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

function summaryOf({ rows, sampled }: Preview): string {
  const count = `${rows.length === PREVIEW_ROWS ? 'The first ' : ''}${plural(rows.length, 'row')}`;
  return sampled ? `${count}, from a sample of the inputs: a run may give others` : count;
}

interface PreviewPaneProps {
  name: string;
  findings: Findings;
  /** What else the preview goes by. */
  children: ReactNode;
}

export function PreviewPane({ name, findings, children }: PreviewPaneProps): ReactNode {
  const preview = findings.preview?.show === name ? findings.preview : undefined;
  const columns = findings.of(name)?.columns ?? null;
  return (
    <section className="panel canvas-pane canvas-preview" aria-label="Preview">
      <Group gap="xs" px="md" py={6} wrap="nowrap">
        <Title order={2} lineClamp={1}>
          Rows of {name}
        </Title>
        <Text c="dimmed" role="status" flex={1}>
          {preview && columns && (findings.current ? summaryOf(preview) : 'Before your last change')}
        </Text>
        {children}
        <Button
          variant="subtle"
          size="compact-sm"
          leftSection={<IconRefresh size={14} />}
          onClick={findings.refresh}
        >
          Read again
        </Button>
      </Group>
      {preview ? <Rows columns={columns} preview={preview} /> : !findings.error && <Loading />}
    </section>
  );
}
