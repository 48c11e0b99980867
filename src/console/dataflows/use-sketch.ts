import { notifications } from '@mantine/notifications';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { Draft as StoredDraft, Sketch } from '../../contract/batch/dataflows.ts';
import { useClient } from '../shared/api.ts';
import { changesBetween, replayEdits } from '../shared/forms/edits.ts';
import type { Draft } from '../shared/forms/use-draft.ts';

export interface SketchDraft extends Draft<Sketch> {
  /** What the server held when it was last read or written. */
  stored: StoredDraft;
  dirty: boolean;
  /** Gives false, and saves nothing, if someone else has changed the operators. */
  save: UseMutationResult<boolean, Error, void>;
  /** Drops the edits, and shows this instead. */
  reset: (stored: StoredDraft) => void;
}

/** The operators on the canvas, over the dataflow's draft. */
export function useSketch(name: string, initial: StoredDraft): SketchDraft {
  const client = useClient();
  const params = { name };
  const [stored, setStored] = useState(initial);
  const [spec, setSpec] = useState(initial.operators);
  const save = useMutation({
    mutationFn: async () => {
      const latest = await client.call('dataflows.draft', { params });
      if (changesBetween(stored.operators, latest.operators).length > 0) return false;
      const saved = await client.call('dataflows.saveDraft', { params, body: { operators: spec } });
      // The answer has its secrets masked, and the user may have typed on meanwhile.
      setSpec((mine) => replayEdits(spec, mine, saved.operators));
      setStored(saved);
      notifications.show({ message: 'Saved the draft.' });
      return true;
    },
  });
  const catchUp = useMutation({
    mutationFn: async (_name: string) => {
      const latest = await client.call('dataflows.draft', { params });
      setSpec((mine) => replayEdits(stored.operators, mine, latest.operators));
      setStored(latest);
      return { spec: latest.operators };
    },
  });
  return {
    base: { spec: stored.operators },
    spec,
    setSpec,
    catchUp,
    stored,
    dirty: changesBetween(stored.operators, spec).length > 0,
    save,
    reset: (next) => {
      setStored(next);
      setSpec(next.operators);
      save.reset();
    },
  };
}
