import {
  ActionIcon,
  AppShell,
  Box,
  Burger,
  Group,
  Stack,
  Text,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconMoon, IconSun } from '@tabler/icons-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { NavLink, Outlet, useLocation } from 'react-router';
import { useApi } from '../shared/api.ts';
import { AccessBanner } from '../access/access-banner.tsx';
import { FailedReads } from './failed-reads.tsx';
import { navigation } from './navigation.ts';
import { QuickSearch } from './quick-search.tsx';
import { Logo } from './sign-in.tsx';
import { StatusBanner } from './status-banner.tsx';
import { UserMenu } from './user-menu.tsx';

const FOOTER_HEIGHT = 90;

function Footer(): ReactNode {
  const version = useApi('server.info', {}, { refresh: false }).data?.version;
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  const label = `Use ${other} colours`;
  const Icon = other === 'dark' ? IconMoon : IconSun;
  return (
    <Box mt="auto" py="xs" mb={-10} pos="sticky" bottom={-10} bg="inherit">
      <UserMenu />
      <Group gap={4} pl="xs">
        <Text size="xs" c="dimmed" mr="auto">
          {version && `Version ${version}`}
        </Text>
        <Tooltip label={label}>
          <ActionIcon variant="subtle" color="gray" aria-label={label} onClick={() => setColorScheme(other)}>
            <Icon size={16} />
          </ActionIcon>
        </Tooltip>
      </Group>
    </Box>
  );
}

export function Layout(): ReactNode {
  const [opened, { toggle, close }] = useDisclosure();
  const { pathname, search } = useLocation();
  const system = new URLSearchParams(search).get('system');
  const main = useRef<HTMLElement>(null);
  const shown = useRef(pathname);
  // What a browser does on loading a page, so that the keyboard and screen readers start at its top.
  useEffect(() => {
    if (shown.current === pathname) return;
    shown.current = pathname;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [pathname]);
  const navbar = useRef<HTMLDivElement>(null);
  // Not `scrollIntoView`, after which the first Tab would start from the link.
  useEffect(() => {
    const list = navbar.current!;
    const link = list.querySelector<HTMLElement>('[aria-current]');
    if (!link) return;
    const least = link.offsetTop + link.offsetHeight + FOOTER_HEIGHT - list.clientHeight;
    list.scrollTop = Math.min(link.offsetTop, Math.max(list.scrollTop, least));
  }, [pathname]);
  return (
    <AppShell
      header={{ height: { base: 48, sm: 0 } }}
      navbar={{ width: 208, breakpoint: 'sm', collapsed: { mobile: !opened } }}
      padding={{ base: 'sm', sm: 'lg' }}
      style={{ '--app-shell-border-color': 'var(--heddle-line)' }}
    >
      <a className="skip-link" href="#content">
        Skip to the content
      </a>
      <AppShell.Header hiddenFrom="sm">
        <Group h="100%" px="sm">
          <Burger size="sm" opened={opened} onClick={toggle} aria-label="Menu" aria-expanded={opened} />
          <Logo />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar
        ref={navbar}
        p="xs"
        aria-label="Main"
        style={{ borderColor: 'var(--heddle-line)', overflowY: 'auto', scrollPaddingBottom: FOOTER_HEIGHT }}
      >
        <Box p="xs" visibleFrom="sm">
          <Logo />
        </Box>
        <QuickSearch />
        {Object.entries(navigation).map(([heading, destinations]) => (
          <Stack key={heading} gap={0} mt="sm">
            <Text size="xs" c="dimmed" px="xs" mb={2}>
              {heading}
            </Text>
            {destinations.map(({ label, to, icon: Icon, perSystem }) => (
              <NavLink
                key={to}
                to={perSystem && system ? `${to}?system=${encodeURIComponent(system)}` : to}
                className="nav-link"
                onClick={close}
              >
                <Icon size={17} stroke={1.7} aria-hidden />
                {label}
              </NavLink>
            ))}
          </Stack>
        ))}
        <Footer />
      </AppShell.Navbar>
      <AppShell.Main id="content" ref={main} tabIndex={-1} style={{ outline: 'none' }}>
        <Stack maw={1560} mx="auto">
          <FailedReads>
            <StatusBanner />
            <AccessBanner />
            <Outlet />
          </FailedReads>
        </Stack>
      </AppShell.Main>
    </AppShell>
  );
}
