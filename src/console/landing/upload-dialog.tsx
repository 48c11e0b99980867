import { FileInput, NativeSelect, TextInput } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { MAX_UPLOAD_MB } from '../../contract/landing/asset.ts';
import { useClient } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { useNames } from '../shared/use-all.ts';
import { landingPath } from './links.ts';
import { useLikelyZone } from './zone-filter.tsx';

export function UploadDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [client, queries, navigate] = [useClient(), useQueryClient(), useNavigate()];
  const [zones, likely] = [useNames('landing-zones'), useLikelyZone()];
  const [chosen, setChosen] = useState<string>();
  const [folder, setFolder] = useState('');
  const [files, setFiles] = useState<File[]>([]);
  const landingZone = chosen ?? likely ?? '';
  const tooLarge = files.find(({ size }) => size > MAX_UPLOAD_MB * 2 ** 20);
  const upload = useMutation({
    async mutationFn() {
      for (const file of files) {
        const query = { landingZone, path: [folder.trim(), file.name].filter(Boolean).join('/') };
        const { path, status } = await client.call('assets.upload', {
          query,
          body: new Uint8Array(await file.arrayBuffer()),
        });
        notifications.show({
          message: status === 'LOADED' ? `${path} is loaded already.` : `Uploaded ${path}.`,
        });
      }
    },
    onSuccess() {
      onClose();
      void queries.invalidateQueries();
      void navigate(landingPath('assets', { zone: landingZone }));
    },
  });
  return (
    <ConfirmDialog
      title="Upload files"
      confirmLabel="Upload"
      disabled={!landingZone || files.length === 0 || !!tooLarge}
      mutation={upload}
      onConfirm={upload.mutate}
      onClose={onClose}
    >
      <NativeSelect
        label="Landing zone"
        withAsterisk
        data={
          landingZone
            ? zones
            : [{ value: '', label: zones.length > 0 ? 'Choose…' : 'Create one first' }, ...zones]
        }
        value={landingZone}
        onChange={({ target }) => setChosen(target.value)}
      />
      <FileInput
        multiple
        placeholder="Choose…"
        value={files}
        onChange={setFiles}
        label="Files"
        withAsterisk
        description={`At most ${MAX_UPLOAD_MB} MB each. Their names choose their entities.`}
        error={tooLarge && `${tooLarge.name} is larger. Put it in the zone’s folder instead.`}
      />
      <TextInput
        label="Folder"
        description="Where they land, below the zone’s base path."
        value={folder}
        onChange={({ target }) => setFolder(target.value)}
      />
    </ConfirmDialog>
  );
}
