import { Radio, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { COMPATIBILITY_LEVELS, type Compatibility } from '../../contract/schemas/schema.ts';
import type { Subject } from '../../contract/schemas/subjects.ts';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { sentenceCase } from '../shared/format.ts';
import { Panel } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { within } from '../topics/system.tsx';
import { compatibilityMeanings } from './subject-values.tsx';
import { UsageTable } from './usage-table.tsx';

export interface SubjectDialogProps {
  subject: Subject;
  onClose: () => void;
}

export function CompatibilityDialog({
  subject: { subject, system, compatibility: current },
  onClose,
}: SubjectDialogProps): ReactNode {
  const [compatibility, setCompatibility] = useState(current);
  const save = useApiMutation('subjects.setCompatibility', {
    done: `Saved the compatibility level of ${subject}.`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      size="lg"
      title={`Compatibility of ${subject}`}
      confirmLabel="Save"
      disabled={compatibility === current}
      mutation={save}
      onConfirm={() =>
        compatibility && save.mutate({ params: { subject }, query: { system }, body: { compatibility } })
      }
      onClose={onClose}
    >
      <Radio.Group
        label="Which new versions the registry accepts"
        value={compatibility}
        onChange={(level) => setCompatibility(level as Compatibility)}
      >
        <Stack gap="xs" mt="xs">
          {COMPATIBILITY_LEVELS.map((level) => (
            <Radio
              key={level}
              value={level}
              label={sentenceCase(level)}
              description={compatibilityMeanings[level]}
            />
          ))}
        </Stack>
      </Radio.Group>
    </ConfirmDialog>
  );
}

export function DeleteSubjectDialog({
  subject: { subject, system },
  onClose,
}: SubjectDialogProps): ReactNode {
  const navigate = useNavigate();
  const usage = useApi('subjects.usage', { params: { subject }, query: { system } }, { refresh: false });
  const remove = useApiMutation('subjects.delete', {
    done: `Deleted subject ${subject}.`,
    onSuccess: () => void navigate(within(system, '/schemas')),
  });
  const force = usage.data && usage.data.total > 0;
  return (
    <ConfirmDialog
      danger
      size="xl"
      title={`Delete subject ${subject}?`}
      confirmLabel={force ? 'Delete anyway' : 'Delete'}
      typeToConfirm={subject}
      disabled={force === undefined}
      mutation={remove}
      onConfirm={() => remove.mutate({ params: { subject }, query: { system, force } })}
      onClose={onClose}
    >
      <Text>
        Records that are already written can still be decoded. A producer that looks the subject up will fail.
      </Text>
      <Loaded query={usage}>
        {({ items }) => (
          <Panel flush>
            <UsageTable usage={items} system={system} />
          </Panel>
        )}
      </Loaded>
    </ConfirmDialog>
  );
}
