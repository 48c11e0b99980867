import { Button } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { notifyOfError } from './api.ts';

interface DownloadButtonProps {
  fileName: string;
  request: () => Promise<Response>;
  'aria-label'?: string;
  children: ReactNode;
}

/** Has the browser save an answer of the API. A plain link could not send the token. */
export function DownloadButton({ fileName, request, ...button }: DownloadButtonProps): ReactNode {
  const save = useMutation({
    mutationFn: async () => {
      const href = URL.createObjectURL(await (await request()).blob());
      Object.assign(document.createElement('a'), { href, download: fileName }).click();
      URL.revokeObjectURL(href);
    },
    onError: notifyOfError,
  });
  return (
    <Button
      {...button}
      variant="default"
      leftSection={<IconDownload size={14} />}
      loading={save.isPending}
      onClick={() => save.mutate()}
    />
  );
}
