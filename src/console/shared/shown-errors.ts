import { createContext, use, useLayoutEffect, type Dispatch, type SetStateAction } from 'react';

/** Keeps the errors that the page draws where they belong. The shell reports the failed reads that are left. */
export const ShownErrorsContext = createContext<Dispatch<SetStateAction<Error[]>>>(() => {});

export function useShown(error: Error | null): void {
  const setShown = use(ShownErrorsContext);
  useLayoutEffect(() => {
    if (!error) return undefined;
    setShown((shown) => [...shown, error]);
    return () => setShown((shown) => shown.toSpliced(shown.indexOf(error), 1));
  }, [error, setShown]);
}
