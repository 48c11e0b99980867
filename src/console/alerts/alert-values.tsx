import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Alert, Subject } from '../../contract/alerts/alert.ts';
import type { Severity } from '../../contract/alerts/rule.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { GroupLink } from '../groups/group-values.tsx';
import { TopicLink } from '../shared/datasets.tsx';
import { formatTime, sentenceCase } from '../shared/format.ts';
import { Explained, Muted, ResourceLink, StatusBadge, TextLink, type Tone } from '../shared/values.tsx';
import { JobLink } from '../topics/topic-users.tsx';

export const severityTones: Record<Severity, Tone> = { critical: 'red', warning: 'orange', info: 'blue' };

const WITHDRAWN = 'Its subject or its rule is gone, or the rule no longer watches it.';

export function AlertStateBadges({
  of: { state, severity, resolution, silenced, unknownSince },
}: {
  of: Alert;
}): ReactNode {
  const resolved = state === 'RESOLVED';
  const tone = resolved
    ? resolution === 'cleared'
      ? 'green'
      : 'gray'
    : state === 'PENDING'
      ? 'gray'
      : severityTones[severity];
  return (
    <Group gap={4}>
      <StatusBadge tone={tone}>
        <Explained reason={resolution === 'withdrawn' ? WITHDRAWN : null}>
          {sentenceCase(resolution ?? state)}
        </Explained>
      </StatusBadge>
      {silenced && !resolved && <StatusBadge tone="gray">Silenced</StatusBadge>}
      {unknownSince && !resolved && (
        <StatusBadge tone="yellow">
          <Explained
            reason={`Its subject cannot be read since ${formatTime(unknownSince)}, so it neither fires nor clears.`}
          >
            Unknown
          </Explained>
        </StatusBadge>
      )}
    </Group>
  );
}

/** Leads to the pages of what an alert is about. */
export function SubjectLinks({ subject }: { subject: Subject }): ReactNode {
  const { job, task, group, topic, pipeline, table, zone, engine, system = DEFAULT_NAME } = subject;
  if (job) return <JobLink name={job} />;
  if (task) return <ResourceLink section="tasks" name={task} />;
  if (zone) return <TextLink to="/landing-zones">{zone}</TextLink>;
  if (pipeline) {
    return (
      <>
        {table}
        <Muted> in </Muted>
        <ResourceLink section="pipelines" name={pipeline} />
      </>
    );
  }
  if (!group && !topic) return <TextLink to="/connections">{engine ?? system}</TextLink>;
  return (
    <>
      {group && <GroupLink {...{ group, system }} />}
      {group && topic && <Muted> on </Muted>}
      {topic && <TopicLink {...{ topic, system }} />}
    </>
  );
}
