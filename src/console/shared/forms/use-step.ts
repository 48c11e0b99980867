import { useEffect, useRef, type RefObject } from 'react';
import { useUrlChoice } from '../filters.tsx';
import { useUrlState } from '../url-state.ts';

export interface Stepping<S> {
  steps: readonly S[];
  step: S;
  index: number;
  furthest: number;
  go: (step: S | undefined) => void;
  /** For the element that holds the step. It gets the focus when the step changes. */
  content: RefObject<HTMLDivElement | null>;
}

/** A wizard's step, kept in `?step=`, and never beyond the index `furthest`. */
export function useStep<S extends string>(steps: readonly S[], first: S, furthest: number): Stepping<S> {
  const [, change] = useUrlState();
  const asked = useUrlChoice('step', steps) ?? first;
  const index = Math.min(steps.indexOf(asked), furthest);
  const step = steps[index]!;
  const go = (next: S | undefined): void => next && change({ step: next, q: null, sort: null });
  // An address may ask for a step that is out of reach, which must not open by itself once it is in reach.
  useEffect(() => {
    if (asked !== step) go(step);
  });
  const content = useRef<HTMLDivElement>(null);
  const shown = useRef(step);
  useEffect(() => {
    if (shown.current === step) return;
    shown.current = step;
    content.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [step]);
  return { steps, step, index, furthest, go, content };
}
