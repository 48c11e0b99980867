import type { ConnectorInfo, ConnectorStatus } from '../../adapters/connect/index.ts';
import type { Observed } from '../jobs/index.ts';

function statusOf({ connector, tasks }: ConnectorStatus): Observed['status'] {
  const count = (state: string): number => tasks.filter((task) => task.state === state).length;
  if (connector.state === 'FAILED' || (tasks.length > 0 && count('FAILED') === tasks.length)) return 'FAILED';
  if (count('FAILED') > 0) return 'DEGRADED';
  // Tasks move data whatever has become of the connector object.
  if (count('RUNNING') > 0) return 'RUNNING';
  if (connector.state === 'PAUSED' && count('PAUSED') === tasks.length) return 'PAUSED';
  if ((connector.state === 'STOPPED' || connector.state === 'RUNNING') && tasks.length === 0)
    return connector.state;
  return 'PENDING';
}

/** Either part is missing for a connector that was just created. */
export function toObserved({
  status,
  info,
}: { status?: ConnectorStatus; info?: ConnectorInfo } = {}): Observed {
  const type = status?.type ?? info?.type;
  return {
    config: info?.config ?? null,
    state:
      (['RUNNING', 'PAUSED', 'STOPPED'] as const).find((state) => state === status?.connector.state) ?? null,
    status: status ? statusOf(status) : 'PENDING',
    direction: type === 'source' || type === 'sink' ? type : null,
    trace: status?.connector.trace ?? null,
    tasks: (status?.tasks ?? []).map(({ id, state, worker_id, trace }) => ({
      id,
      state,
      worker: worker_id,
      trace: trace ?? null,
    })),
  };
}
