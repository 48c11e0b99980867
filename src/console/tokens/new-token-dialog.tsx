import { Button, Group, Modal, NativeSelect, Stack, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { DEFAULT_TOKEN_DAYS, SERVICE_PREFIX, type IssuedToken } from '../../contract/sign-in.ts';
import { useApiMutation } from '../shared/api.ts';
import { CodeBlock } from '../shared/code-block.tsx';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { formatTime, plural } from '../shared/format.ts';

const LIFETIMES = [1, 7, 30, DEFAULT_TOKEN_DAYS, 365];

function Issued({ issued, onClose }: { issued: IssuedToken; onClose: () => void }): ReactNode {
  return (
    <Modal
      opened
      size="lg"
      title={`Copy the token ${issued.name}`}
      onClose={onClose}
      closeOnClickOutside={false}
    >
      <Stack gap="sm">
        <Text>
          It is shown only this once. It acts as {issued.owner} until {formatTime(issued.expireDate)}.
        </Text>
        <CodeBlock label="The token">{issued.token}</CodeBlock>
        <Group justify="flex-end">
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Modal>
  );
}

export function NewTokenDialog({
  forService,
  onClose,
}: {
  forService: boolean;
  onClose: () => void;
}): ReactNode {
  const [name, setName] = useState('');
  const [service, setService] = useState('');
  const [days, setDays] = useState(DEFAULT_TOKEN_DAYS);
  const own = useApiMutation('tokens.create');
  const ofService = useApiMutation('issued-tokens.create');
  const mutation = forService ? ofService : own;
  if (mutation.data) return <Issued issued={mutation.data} onClose={onClose} />;
  const body = { name: name.trim(), days };
  return (
    <ConfirmDialog
      title={forService ? 'New service token' : 'New token'}
      confirmLabel="Create"
      disabled={!body.name || (forService && !service.trim())}
      mutation={mutation}
      onConfirm={() =>
        forService ? ofService.mutate({ body: { ...body, service: service.trim() } }) : own.mutate({ body })
      }
      onClose={onClose}
    >
      <TextInput
        label="Name"
        description="What it is for, such as laptop or nightly-deploy."
        data-autofocus
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      {forService && (
        <TextInput
          label="Service"
          description={`It may do what is granted to the user ${SERVICE_PREFIX}${service.trim() || '<name>'}.`}
          value={service}
          onChange={(event) => setService(event.target.value)}
        />
      )}
      <NativeSelect
        label="Works for"
        data={LIFETIMES.map((value) => ({ value: String(value), label: plural(value, 'day') }))}
        value={days}
        onChange={(event) => setDays(Number(event.target.value))}
      />
    </ConfirmDialog>
  );
}
