import './canvas.css';
import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useRef, useState, type ReactNode } from 'react';
import type { Draft } from '../../contract/batch/dataflows.ts';
import { useMay } from '../shared/allowed.tsx';
import { useApi, useClient } from '../shared/api.ts';
import { formatTime } from '../shared/format.ts';
import { LeaveGuard } from '../shared/forms/leave-guard.tsx';
import { StaleNotice } from '../shared/forms/stale-notice.tsx';
import { Page, type Crumb } from '../shared/page.tsx';
import { Loading, ProblemAlert } from '../shared/states.tsx';
import { path, usePathParam } from '../shared/url-state.ts';
import { Explained, StatusBadge } from '../shared/values.tsx';
import { DiscardDialog, PublishDialog, VersionsDialog } from './draft-dialogs.tsx';
import { useSketch, type SketchDraft } from './use-sketch.ts';
import { Workspace } from './workspace.tsx';

const TITLE = 'Canvas';
const dialogs = { publish: PublishDialog, discard: DiscardDialog, versions: VersionsDialog };

const parentsOf = (name: string): Crumb[] => [
  { label: 'Tasks', to: '/tasks' },
  { label: name, to: path('tasks', name) },
];

function State({
  dirty,
  stored: { saved, stale, operators, updateDate, updatedBy },
}: SketchDraft): ReactNode {
  if (dirty) return <StatusBadge tone="yellow">Unsaved changes</StatusBadge>;
  if (!saved) return Object.keys(operators).length > 0 && <StatusBadge tone="green">Published</StatusBadge>;
  return (
    <Explained
      reason={`Saved ${formatTime(updateDate!)} by ${updatedBy}. Nothing runs it until it is published.`}
    >
      <StatusBadge tone={stale ? 'orange' : 'blue'}>
        {stale ? 'Draft of an older version' : 'Draft'}
      </StatusBadge>
    </Explained>
  );
}

function Canvas({ name, initial }: { name: string; initial: Draft }): ReactNode {
  const draft = useSketch(name, initial);
  const { spec: sketch, dirty, save } = draft;
  const [dialog, setDialog] = useState<keyof typeof dialogs>();
  // The forms hold what is half typed, so they start again when the operators are replaced.
  const [loads, setLoads] = useState(0);
  const form = useRef<HTMLFormElement>(null);
  const isValid = (): boolean => form.current!.reportValidity();
  const publish = (): void => {
    if (!isValid()) return;
    if (dirty) save.mutate(undefined, { onSuccess: (saved) => saved && setDialog('publish') });
    else setDialog('publish');
  };
  const unpublished = dirty || draft.stored.saved;
  const Dialog = dialog && dialogs[dialog];
  const task = useApi('tasks.get', { params: { name } }, { refresh: false }).data;
  const mayEdit = useMay()('edit', task?.namespace);
  const actions = mayEdit && (
    <>
      <Button variant="default" onClick={() => setDialog('versions')}>
        Versions
      </Button>
      <Button variant="default" disabled={!unpublished} onClick={() => setDialog('discard')}>
        Discard
      </Button>
      <Button type="submit" variant="default" disabled={!dirty} loading={save.isPending}>
        Save the draft
      </Button>
      <Button disabled={!unpublished || save.isPending} onClick={publish}>
        Publish
      </Button>
    </>
  );
  return (
    <form
      ref={form}
      className="canvas-page"
      onSubmit={(event) => {
        event.preventDefault();
        if (mayEdit && !save.isPending) save.mutate();
      }}
    >
      <Page title={TITLE} parents={parentsOf(name)} badges={<State {...draft} />} actions={actions}>
        {save.data === false && (
          <StaleNotice
            name={name}
            draft={draft}
            onCaughtUp={() => {
              save.reset();
              setLoads(loads + 1);
            }}
          />
        )}
        <ProblemAlert error={save.error} />
        <Workspace key={loads} sketch={sketch} onChange={draft.setSpec} isValid={isValid} />
      </Page>
      {Dialog && (
        <Dialog
          name={name}
          sketch={sketch}
          onClose={() => setDialog(undefined)}
          onDone={(next) => {
            draft.reset(next);
            setLoads(loads + 1);
            setDialog(undefined);
          }}
        />
      )}
      <LeaveGuard dirty={dirty} />
    </form>
  );
}

export function CanvasPage(): ReactNode {
  const name = usePathParam('name');
  const client = useClient();
  const { data, error } = useQuery({
    queryKey: ['snapshot', 'draft', name],
    queryFn: () => client.call('dataflows.draft', { params: { name } }),
    staleTime: 'static',
    gcTime: 0,
  });
  if (data) return <Canvas key={name} name={name} initial={data} />;
  return (
    <Page title={TITLE} parents={parentsOf(name)}>
      {error ? <ProblemAlert error={error} /> : <Loading />}
    </Page>
  );
}
