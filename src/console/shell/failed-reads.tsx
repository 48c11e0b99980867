import { Alert, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { notifyManager, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { isOutage } from '../shared/api.ts';
import { ShownErrorsContext } from '../shared/shown-errors.ts';

/** The errors of the reads in use that the server could not answer. */
function useOutages(): Error[] {
  const cache = useQueryClient().getQueryCache();
  const [errors, setErrors] = useState<Error[]>([]);
  useEffect(() => {
    const update = (): void => {
      const now = cache
        .findAll({ type: 'active' })
        .flatMap(({ state: { error } }) => (isOutage(error) ? error : []));
      setErrors((last) =>
        now.length === last.length && now.every((error) => last.includes(error)) ? last : now,
      );
    };
    // In one batch with the reads' own users, so that an error which they draw does not flash here first.
    return cache.subscribe(notifyManager.batchCalls(update));
  }, [cache]);
  return errors;
}

/**
 * Many reads only add to a page: a count, a side panel, the choices of a list. When one fails, the page would look
 * as if there were nothing to add, so this says that something is missing, unless the page gives that reason itself.
 */
export function FailedReads({ children }: { children: ReactNode }): ReactNode {
  const [shown, setShown] = useState<Error[]>([]);
  const reasons = new Set(useOutages().map(({ message }) => message));
  for (const { message } of shown) reasons.delete(message);
  return (
    <ShownErrorsContext value={setShown}>
      {reasons.size > 0 && (
        <Alert color="yellow" py="xs" icon={<IconAlertTriangle size={18} />}>
          <Text style={{ overflowWrap: 'anywhere' }}>
            <b>Parts of this page are missing or out of date.</b> {[...reasons].join(' ')}
          </Text>
        </Alert>
      )}
      {children}
    </ShownErrorsContext>
  );
}
