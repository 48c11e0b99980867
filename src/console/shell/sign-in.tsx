import { Alert, Button, Center, Divider, Group, Stack, Text, TextInput, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { HeddleClient } from '../../client/index.ts';
import { AUTH_BASE, SIGN_IN_ERROR } from '../../contract/sign-in.ts';
import { statusOf } from '../shared/api.ts';
import { basePath, currentPage, serverUrl } from './base-path.ts';

const FAILURES = new Map([
  ['forbidden', 'This account cannot be used here. An admin finds the reason in the audit trail.'],
  ['too_many_requests', 'Too many attempts failed. Try again in a minute.'],
  ['unavailable', 'The identity provider or the database cannot be reached. Try again shortly.'],
]);
const UNCONFIRMED = 'The sign-in was not completed. Try again; an admin finds the reason in the audit trail.';

/** The error code that a sign-in at the provider came back with. */
export function signInError(): string | null {
  return new URLSearchParams(location.search).get(SIGN_IN_ERROR);
}

export function Logo(): ReactNode {
  return (
    <Group gap="xs">
      <img src={`${basePath}/logo.svg`} alt="" width={24} height={24} />
      <Text size="lg" fw={650}>
        Heddle
      </Text>
    </Group>
  );
}

function ProviderButton(): ReactNode {
  const failure = signInError();
  const to = failure === null ? currentPage() : '/';
  return (
    <>
      {failure !== null && (
        <Alert color="red" py="xs">
          {FAILURES.get(failure) ?? UNCONFIRMED}
        </Alert>
      )}
      <Button component="a" size="sm" href={`${basePath}${AUTH_BASE}/login?to=${encodeURIComponent(to)}`}>
        Continue with single sign-on
      </Button>
      <Divider label="or" />
    </>
  );
}

interface SignInProps {
  singleSignOn: boolean;
  onToken: (token: string) => void;
}

export function SignIn({ singleSignOn, onToken }: SignInProps): ReactNode {
  const [text, setText] = useState('');
  const check = useMutation({
    mutationFn: (token: string) => new HeddleClient({ url: serverUrl, token }).call('session.get'),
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
          {singleSignOn && <ProviderButton />}
          <TextInput
            label="Token"
            description="An API token, or the server's HEDDLE_ADMIN_TOKEN. It is kept until this tab closes."
            type="password"
            autoComplete="current-password"
            autoFocus={!singleSignOn}
            value={text}
            onChange={(event) => setText(event.target.value)}
            error={statusOf(check.error) === 401 ? 'The server refused this token.' : check.error?.message}
            errorProps={{ role: 'alert' }}
          />
          <Button
            type="submit"
            size="sm"
            variant={singleSignOn ? 'default' : 'filled'}
            disabled={!text.trim()}
            loading={check.isPending}
          >
            Sign in
          </Button>
        </Stack>
      </form>
    </Center>
  );
}
