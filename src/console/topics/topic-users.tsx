import type { ReactNode } from 'react';
import type { TopicUser } from '../../contract/topics/topic.ts';
import { Muted, ResourceLink } from '../shared/values.tsx';
import { Names } from '../shared/names.tsx';

export function JobLink({ name }: { name: string }): ReactNode {
  return <ResourceLink section="jobs" name={name} />;
}

/** The jobs and tasks that write a topic, or those that read it. */
export function TopicUsers({ list }: { list: Record<string, TopicUser> }): ReactNode {
  return (
    <Names names={Object.keys(list)}>
      {(name) => (
        <>
          {list[name]?.kind === 'job' ? (
            <JobLink name={name} />
          ) : (
            <ResourceLink section="tasks" name={name} />
          )}{' '}
          <Muted>{list[name]?.running ? 'running' : 'not running'}</Muted>
        </>
      )}
    </Names>
  );
}
