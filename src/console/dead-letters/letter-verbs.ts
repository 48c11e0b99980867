import { useMay } from '../shared/allowed.tsx';

const needs = { Replay: 'edit', Dismiss: 'operate' } as const;
export type LetterVerb = keyof typeof needs;

/** What the user may do with the dead letters of the page's job. */
export function useLetterVerbs(): LetterVerb[] {
  const may = useMay();
  return (Object.keys(needs) as LetterVerb[]).filter((verb) => may(needs[verb]));
}
