import { useDebouncedCallback } from '@mantine/hooks';
import { useMutation, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import type { Mapping } from '../../contract/batch/task-type.ts';
import { taskKind, type TaskSpec } from '../../contract/batch/task.ts';
import type { FieldError } from '../../contract/problem.ts';
import { fieldErrorsOf, statusOf, useApiMutation, useClient } from '../shared/api.ts';
import { SAVED } from '../shared/forms/leave-guard.tsx';
import { plainSchema } from '../shared/forms/plain-schema.ts';
import { fittedTo } from '../shared/forms/shapes.ts';
import { useDraft, type Draft, type Snapshot } from '../shared/forms/use-draft.ts';
import type { Fields } from '../shared/json-schema.ts';
import { path } from '../shared/url-state.ts';
import { settled, type Catalog } from './choices.ts';
import { isWork } from './steps.ts';
import { useWorkMapping } from './user-types.ts';

/** A dry run needs a name before the last step has asked for one. */
const UNNAMED = 'unnamed';

export interface Wizard {
  draft: Draft<TaskSpec>;
  spec: TaskSpec;
  catalog: Catalog;
  creating: boolean;
  /** Null while the choices fit no mapping. */
  mapping: UseQueryResult<Mapping | null>;
  /** Why the server last refused the spec. It is asked again after each edit, until it agrees. */
  problem: Error | null;
  errors: FieldError[];
  busy: boolean;
  edit: (spec: TaskSpec) => void;
  /** An edit of the spec as text, from which nothing is dropped. */
  rewrite: (spec: TaskSpec) => void;
  /** An edit that may choose another mapping: what that has no place for goes. */
  choose: (spec: TaskSpec) => void;
  /** Tries the spec with a dry run. */
  check: (then?: (errors: FieldError[]) => void) => void;
  save: (onRefused: (errors: FieldError[]) => void) => void;
}

function errorsOf(problem: Error | null, creating: boolean): FieldError[] {
  return creating && statusOf(problem) === 409
    ? [{ path: '/name', message: problem!.message }]
    : fieldErrorsOf(problem);
}

function fitted(spec: TaskSpec, { schema }: Mapping): TaskSpec {
  const rest = Object.entries(spec).filter(([field]) => !isWork(field));
  const work = fittedTo(plainSchema(schema), spec as Fields);
  for (const side of ['source', 'target'] as const) {
    const { system, format } = spec[side] ?? {};
    if (system) work[side] = { system, ...(format && { format }), ...(work[side] as Fields | undefined) };
  }
  return { ...Object.fromEntries(rest), ...work } as TaskSpec;
}

/** A snapshot without an ETag is a task that does not exist yet. */
export function useWizard(snapshot: Snapshot<TaskSpec>, catalog: Catalog): Wizard {
  const draft = useDraft(taskKind, snapshot);
  const { spec, setSpec, base } = draft;
  const creating = base.etag === undefined;
  const [client, navigate] = [useClient(), useNavigate()];
  const [problem, setProblem] = useState<Error | null>(null);
  const [unfitted, setUnfitted] = useState(false);
  const mapping = useWorkMapping(spec, catalog);
  if (unfitted && mapping.data) {
    setSpec(fitted(spec, mapping.data));
    setUnfitted(false);
  }

  const dryRun = useMutation({
    mutationFn: () => {
      const name = spec.name || UNNAMED;
      return client.call('tasks.put', { params: { name }, query: { dryRun: true }, body: { ...spec, name } });
    },
  });
  const write = useApiMutation(creating ? 'tasks.create' : 'tasks.put', {
    done: (task) => (creating ? `Created ${task.name}.` : `Saved revision ${task.revision} of ${task.name}.`),
    onSuccess: (task) => {
      const next = creating && task.type === 'dataflow' ? ['canvas'] : [];
      void navigate(path('tasks', task.name, ...next), { state: SAVED, replace: true });
    },
  });
  const check: Wizard['check'] = (then) =>
    dryRun.mutate(undefined, {
      onSettled: (_, error) => {
        setProblem(error);
        then?.(fieldErrorsOf(error));
      },
    });
  const recheck = useDebouncedCallback(() => check(), 400);
  const edit = (next: TaskSpec): void => {
    setSpec(next);
    if (problem && statusOf(problem) !== 412) recheck();
  };
  return {
    draft,
    spec,
    catalog,
    creating,
    mapping,
    problem,
    edit,
    errors: errorsOf(problem, creating),
    busy: write.isPending,
    rewrite: (next) => {
      setUnfitted(false);
      edit(next);
    },
    choose: (next) => {
      recheck.cancel();
      setProblem(null);
      setSpec(settled(next, catalog));
      setUnfitted(true);
    },
    check: (then) => {
      recheck.cancel();
      check(then);
    },
    save: (onRefused) => {
      recheck.cancel();
      dryRun.reset();
      const onError = (error: Error): void => {
        setProblem(error);
        onRefused(errorsOf(error, creating));
      };
      write.mutate({ params: { name: base.spec.name }, body: spec, ifMatch: base.etag }, { onError });
    },
  };
}
