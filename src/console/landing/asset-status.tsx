import { Button, type ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Asset, AssetStatus } from '../../contract/landing/asset.ts';
import { Allowed } from '../shared/allowed.tsx';
import { useApiMutation } from '../shared/api.ts';
import { sentenceCase } from '../shared/format.ts';
import { StatusBadge, type Tone } from '../shared/values.tsx';

const tones: Record<AssetStatus, Tone> = {
  WAITING: 'yellow',
  LOADING: 'blue',
  LOADED: 'green',
  QUARANTINED: 'red',
};

export function AssetStatusBadge({ status }: { status: AssetStatus }): ReactNode {
  return <StatusBadge tone={tones[status]}>{sentenceCase(status)}</StatusBadge>;
}

export function RetryButton({ asset: { id, path }, ...button }: { asset: Asset } & ButtonProps): ReactNode {
  const retry = useApiMutation('assets.retry', { done: `Retrying ${path}.`, notifyError: true });
  return (
    <Allowed to="operate">
      <Button
        {...button}
        aria-label={`Retry ${path}`}
        loading={retry.isPending}
        onClick={() => retry.mutate({ params: { id } })}
      >
        Retry
      </Button>
    </Allowed>
  );
}
