import { Button, Center, Group, Stack, Text, TextInput, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { HeddleClient } from '../../client/index.ts';
import { statusOf } from '../shared/api.ts';

export function Logo(): ReactNode {
  return (
    <Group gap="xs">
      <img src="/logo.svg" alt="" width={24} height={24} />
      <Text size="lg" fw={650}>
        Heddle
      </Text>
    </Group>
  );
}

export function SignIn({ onToken }: { onToken: (token: string) => void }): ReactNode {
  const [text, setText] = useState('');
  const check = useMutation({
    mutationFn: (token: string) => new HeddleClient({ url: location.origin, token }).call('server.status'),
    onSuccess: (_, token) => onToken(token),
  });
  return (
    <Center component="main" h="100vh" p="md">
      <title>Sign in · Heddle</title>
      <form
        className="panel"
        onSubmit={(event) => {
          event.preventDefault();
          check.mutate(text.trim());
        }}
      >
        <Stack p="xl" w={380} maw="90vw">
          <Logo />
          <Title order={1}>Sign in</Title>
          <TextInput
            label="Token"
            description="The server's HEDDLE_ADMIN_TOKEN. It is kept until this tab closes."
            type="password"
            autoComplete="current-password"
            autoFocus
            value={text}
            onChange={(event) => setText(event.target.value)}
            error={statusOf(check.error) === 401 ? 'The server refused this token.' : check.error?.message}
            errorProps={{ role: 'alert' }}
          />
          <Button type="submit" size="sm" disabled={!text.trim()} loading={check.isPending}>
            Sign in
          </Button>
        </Stack>
      </form>
    </Center>
  );
}
