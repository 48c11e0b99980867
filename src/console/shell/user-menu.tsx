import { Menu, Text, UnstyledButton } from '@mantine/core';
import { IconKey, IconLogout, IconUserCircle } from '@tabler/icons-react';
import { use, type ReactNode } from 'react';
import { Link } from 'react-router';
import { useApi, useApiMutation } from '../shared/api.ts';
import { SignOutContext } from './session.tsx';

/** Nothing while sign-in is off. */
export function UserMenu(): ReactNode {
  const info = useApi('server.info', {}, { refresh: false }).data;
  const enabled = info?.authentication === 'token';
  const me = useApi('session.get', {}, { refresh: 60_000, enabled }).data;
  const forget = use(SignOutContext);
  const end = useApiMutation('session.end', { onSuccess: forget, notifyError: true });
  if (!me) return null;
  return (
    <Menu position="top-start" width={260}>
      <Menu.Target>
        <UnstyledButton className="nav-link" w="100%" py={4} aria-label={`Signed in as ${me.name}`}>
          <IconUserCircle size={17} stroke={1.7} aria-hidden style={{ flexShrink: 0 }} />
          <Text span inherit truncate>
            {me.name}
          </Text>
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label style={{ overflowWrap: 'anywhere' }}>
          <Text size="sm" fw={550} c="bright">
            {me.name}
          </Text>
          <Text size="xs" lineClamp={4}>
            {me.token ? `With the token ${me.token.name}` : me.groups.join(', ')}
          </Text>
        </Menu.Label>
        <Menu.Item component={Link} to="/tokens" leftSection={<IconKey size={15} />}>
          API tokens
        </Menu.Item>
        <Menu.Item
          leftSection={<IconLogout size={15} />}
          onClick={() => (info?.hasSession ? end.mutate({}) : forget())}
        >
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
