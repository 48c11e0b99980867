import { Alert, Checkbox, List, Loader, NumberInput, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { MAX_SET_ASIDE, type SetAside } from '../../contract/dead-letters/set-aside.ts';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { Loaded } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { originOf } from './letter-columns.tsx';

const TITLE = 'Set a rejected row aside';
const colors = { RUNNING: 'blue', SUCCEEDED: 'green', FAILED: 'red' };

interface DialogProps {
  name: string;
  onClose: () => void;
}

function Progress({ search: { status, progress, error, rows } }: { search: SetAside }): ReactNode {
  return (
    <>
      <Alert color={colors[status]} py="xs" role="status" icon={status === 'RUNNING' && <Loader size={14} />}>
        {error ?? progress}
      </Alert>
      <List size="sm" spacing="xs" listStyleType="none" aria-label="Rows set aside">
        {rows.map((row) => (
          <List.Item key={row.id}>
            <b>{originOf(row)}</b>
            <div className="code">{row.reason}</div>
          </List.Item>
        ))}
      </List>
      {status === 'RUNNING' && <Text c="dimmed">The search goes on if you close this.</Text>}
    </>
  );
}

function Watch({ name, id, onClose }: DialogProps & { id: string }): ReactNode {
  const query = useApi('setAsides.get', { params: { name, id } }, { refresh: 1000 });
  const [, change] = useUrlState();
  return (
    <ConfirmDialog
      size="lg"
      title={TITLE}
      confirmLabel="Show the dead letters"
      cancelLabel="Close"
      mutation={{ isPending: false, error: null }}
      onConfirm={() => {
        change({ tab: 'dead-letters', status: null, sort: null });
        onClose();
      }}
      onClose={onClose}
    >
      <Loaded query={query}>{(search) => <Progress search={search} />}</Loaded>
    </ConfirmDialog>
  );
}

export function SetAsideDialog({ name, onClose }: DialogProps): ReactNode {
  const [maxRows, setMaxRows] = useState<number | string>(1);
  const [foreignKeys, setForeignKeys] = useState(false);
  const start = useApiMutation('setAsides.start');
  if (start.data) return <Watch name={name} id={start.data.id} onClose={onClose} />;
  return (
    <ConfirmDialog
      size="lg"
      title={TITLE}
      confirmLabel="Find the row"
      disabled={maxRows === ''}
      mutation={start}
      onConfirm={() => start.mutate({ params: { name }, body: { maxRows: Number(maxRows), foreignKeys } })}
      onClose={onClose}
    >
      <Text>
        Heddle finds the row that the target refuses, moves it to the dead letters, and lets the job go on.
        Nothing is skipped when the target is merely down.
      </Text>
      <NumberInput
        label="The most rows to set aside"
        w={220}
        min={1}
        max={MAX_SET_ASIDE}
        hideControls
        allowDecimal={false}
        value={maxRows}
        onChange={setMaxRows}
      />
      <Checkbox
        label="Also a row that breaks a foreign key, although the row it refers to may only be late"
        checked={foreignKeys}
        onChange={(event) => setForeignKeys(event.target.checked)}
      />
    </ConfirmDialog>
  );
}
