import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { SubjectSummary } from '../../contract/schemas/subjects.ts';
import type { Topic } from '../../contract/topics/topic.ts';
import { FieldTable } from '../schemas/field-table.tsx';
import { RegisterDialog } from '../schemas/register-dialog.tsx';
import { NoRegistry, SubjectLink, typeLabels } from '../schemas/subject-values.tsx';
import { Allowed } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import { Panel } from '../shared/page.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { Muted } from '../shared/values.tsx';

function SubjectPanel({ summary, topic }: { summary: SubjectSummary; topic: string }): ReactNode {
  const { subject, system, type, version, topics } = summary;
  const params = { subject, version: String(version ?? 'latest') };
  const query = useApi('subjects.version', { params, query: { system } }, { refresh: false });
  const part = topics.find((link) => link.topic === topic)?.part;
  const link = (
    <>
      {type && (
        <Muted>
          {typeLabels[type]}, version {version}
        </Muted>
      )}
      <SubjectLink {...{ subject, system }} />
    </>
  );
  return (
    <Panel title={part === 'key' ? 'Key' : 'Value'} actions={link} flush>
      <Loaded query={query}>{({ fields }) => <FieldTable fields={fields} />}</Loaded>
    </Panel>
  );
}

function Subjects({ topic, system }: Topic): ReactNode {
  const query = useApi('subjects.list', { query: { system, topic, sort: '-subject' } });
  const [registering, setRegistering] = useState(false);
  const empty = (
    <Panel flush>
      <Empty
        title="This topic has no schema"
        action={
          <Allowed to="edit">
            <Button onClick={() => setRegistering(true)}>Register a schema</Button>
          </Allowed>
        }
      >
        No subject is named after it, and none of its records that Heddle has read names one.
      </Empty>
    </Panel>
  );
  return (
    <>
      <Loaded query={query}>
        {({ items }) =>
          items.length === 0
            ? empty
            : items.map((summary) => <SubjectPanel key={summary.subject} {...{ summary, topic }} />)
        }
      </Loaded>
      {registering && (
        <RegisterDialog system={system} subject={`${topic}-value`} onClose={() => setRegistering(false)} />
      )}
    </>
  );
}

export function SchemaTab({ topic }: { topic: Topic }): ReactNode {
  const system = useApi('systems.get', { params: { name: topic.system } }, { refresh: false });
  return (
    <Loaded query={system}>
      {({ config }) => ('registry' in config ? <Subjects {...topic} /> : <NoRegistry />)}
    </Loaded>
  );
}
