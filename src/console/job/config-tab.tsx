import { Button, CopyButton, Grid } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Job } from '../../contract/jobs/job.ts';
import { DataTable } from '../shared/data-table.tsx';
import { formatCount, sentenceCase } from '../shared/format.ts';
import { Facts, Panel } from '../shared/page.tsx';
import { Muted } from '../shared/values.tsx';

const onOff = (setting: unknown): string => (setting ? 'On' : 'Off');

export function ConfigTab({
  job: { connectorConfig, connectorCategory, udfUpload, jobConfig, desiredState },
}: {
  job: Job;
}): ReactNode {
  const copy = (
    <CopyButton value={JSON.stringify(connectorConfig, null, 2)}>
      {({ copied, copy: onClick }) => (
        <Button variant="default" size="compact-sm" onClick={onClick}>
          {copied ? 'Copied' : 'Copy as JSON'}
        </Button>
      )}
    </CopyButton>
  );
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 8 }}>
        <Panel flush title={connectorCategory === 'connect' ? 'Connector' : 'Transform'} actions={copy}>
          <DataTable
            label="Connector config"
            rows={Object.entries({ ...connectorConfig, ...(udfUpload && { udfUpload }) }).toSorted(
              ([a], [b]) => a.localeCompare(b),
            )}
            rowKey={([key]) => key}
            columns={[
              {
                header: 'Key',
                width: connectorCategory === 'connect' ? '42%' : 160,
                cell: ([key]) => <span className="code">{key}</span>,
              },
              {
                header: 'Value',
                cell: ([, value]) =>
                  value === null || value === '' ? (
                    <Muted>{value === null ? 'null' : 'empty'}</Muted>
                  ) : (
                    <span className="code" style={{ whiteSpace: 'pre-wrap' }}>
                      {typeof value === 'string' ? value : JSON.stringify(value, null, 2)}
                    </span>
                  ),
              },
            ]}
          />
        </Panel>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 4 }}>
        <Panel title="Heddle">
          <Facts
            items={{
              'Desired state': sentenceCase(desiredState),
              'Dead letters': onOff(jobConfig.deadLetters),
              'Limit on bad rows': jobConfig.maxBadRows ? formatCount(jobConfig.maxBadRows) : 'None',
              'Set rejected rows aside': onOff(jobConfig.setAsideRejectedRows),
              'Automatic restart': onOff(jobConfig.autoRestart),
              'On drift': sentenceCase(jobConfig.onDrift ?? 'report'),
            }}
          />
        </Panel>
      </Grid.Col>
    </Grid>
  );
}
