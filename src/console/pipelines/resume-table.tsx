import { Button, Checkbox, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { PipelineTable } from '../../contract/pipelines/tables.ts';
import { Allowed } from '../shared/allowed.tsx';
import { statusOf, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { plural } from '../shared/format.ts';

interface ResumeProps {
  /** The pipeline. */
  name: string;
  table: PipelineTable;
}

export const isHalted = ({ phase }: Pick<PipelineTable, 'phase'>): boolean =>
  phase === 'STOPPED' || phase === 'FAILED';

/** Forcing is offered only once the server has said what would be lost. */
function ResumeDialog({ name, table, onClose }: ResumeProps & { onClose: () => void }): ReactNode {
  const { source, reason, rejectedRows, maxRejectedRows } = table;
  const [force, setForce] = useState(false);
  const resume = useApiMutation('pipelineTables.resume', { done: `Resumed ${source}.`, onSuccess: onClose });
  return (
    <ConfirmDialog
      title={`Resume ${source}?`}
      confirmLabel="Resume"
      danger={force}
      mutation={resume}
      onConfirm={() => resume.mutate({ params: { name, table: source }, body: { force } })}
      onClose={onClose}
    >
      {reason && <Text style={{ overflowWrap: 'anywhere' }}>{reason}</Text>}
      <Text>
        It goes on from where it stopped.
        {rejectedRows >= maxRejectedRows &&
          ` With ${plural(rejectedRows, 'rejected row')} still open, it stops again at the next row that the target refuses.`}
      </Text>
      {(force || statusOf(resume.error) === 409) && (
        <Checkbox
          label="Resume even if changes were lost"
          checked={force}
          onChange={(event) => setForce(event.target.checked)}
        />
      )}
    </ConfirmDialog>
  );
}

/** Draws nothing for a table that is moving. */
export function ResumeTable(props: ResumeProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      {isHalted(props.table) && (
        <Allowed to="operate">
          <Button
            variant="default"
            size="compact-sm"
            mt={4}
            aria-label={`Resume ${props.table.source}`}
            onClick={() => setOpen(true)}
          >
            Resume
          </Button>
        </Allowed>
      )}
      {open && <ResumeDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
