import { Alert, List, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { GroupLink } from '../groups/group-values.tsx';
import { SubjectLink } from '../schemas/subject-values.tsx';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { Facts } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { Muted } from '../shared/values.tsx';
import type { TopicDialogProps } from './change-dialogs.tsx';
import { Names } from '../shared/names.tsx';
import { within } from './system.tsx';
import { TopicUsers } from './topic-users.tsx';
import { LastWrite, Records } from './topic-values.tsx';

export function DeleteTopicDialog({ topic: meta, onClose }: TopicDialogProps): ReactNode {
  const { topic, system } = meta;
  const navigate = useNavigate();
  const dependents = useApi('topics.dependents', { params: { topic }, query: { system } });
  const remove = useApiMutation('topics.delete', {
    done: `Deleted topic ${topic}.`,
    onSuccess: () => void navigate(within(system, '/topics')),
  });
  // Forced only when the user has been shown that it is in use.
  const force = dependents.data?.inUse;
  return (
    <ConfirmDialog
      danger
      size="lg"
      title={`Delete topic ${topic}?`}
      confirmLabel={force ? 'Delete anyway' : 'Delete'}
      typeToConfirm={topic}
      disabled={force === undefined}
      mutation={remove}
      onConfirm={() => remove.mutate({ params: { topic }, query: { system, force } })}
      onClose={onClose}
    >
      <Loaded query={dependents}>
        {({ inUse, reasons, sourceList, targetList, consumers, schemaName }) => (
          <>
            {inUse ? (
              <Alert color="red" py="xs" role="note" title="This topic is in use">
                <List size="sm">
                  {reasons.map((reason) => (
                    <List.Item key={reason}>{reason}</List.Item>
                  ))}
                </List>
              </Alert>
            ) : (
              <Text>Heddle sees nothing using it now. Its records cannot be brought back.</Text>
            )}
            <Facts
              items={{
                'Records to lose': <Records of={meta} />,
                'Last write': <LastWrite of={meta} />,
                'Written by': <TopicUsers list={sourceList} />,
                'Read by': <TopicUsers list={targetList} />,
                'Consumer groups': (
                  <Names names={consumers.map(({ group }) => group)}>
                    {(group) => <GroupLink {...{ group, system }} />}
                  </Names>
                ),
                Schema: schemaName && (
                  <>
                    <SubjectLink subject={schemaName} system={system} /> <Muted>stays in the registry</Muted>
                  </>
                ),
              }}
            />
          </>
        )}
      </Loaded>
    </ConfirmDialog>
  );
}
