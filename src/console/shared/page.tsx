import { Box, Breadcrumbs, Group, SimpleGrid, Stack, Tabs, Text, Title } from '@mantine/core';
import { Fragment, useId, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { NamespaceContext } from './allowed.tsx';
import { TextLink } from './values.tsx';

export interface Crumb {
  label: string;
  to: string;
}

interface PageProps {
  title: string;
  /** The pages above this one. */
  parents?: Crumb[];
  /** That of the one thing that it is about, which decides the actions on offer. */
  namespace?: string | null;
  badges?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({
  title,
  parents,
  namespace,
  badges,
  description,
  actions,
  children,
}: PageProps): ReactNode {
  return (
    <NamespaceContext value={namespace}>
      <Stack gap="md">
        <title>{`${title} · Heddle`}</title>
        <Group justify="space-between" align="flex-end" gap="sm">
          <Stack gap={2} miw={0} flex="1 1 20rem">
            {parents && (
              <Breadcrumbs fz="xs" separatorMargin={6} mb={2}>
                {parents.map(({ label, to }) => (
                  <TextLink key={to} to={to}>
                    {label}
                  </TextLink>
                ))}
              </Breadcrumbs>
            )}
            <Group gap="xs">
              <Title order={1} style={{ overflowWrap: 'anywhere' }}>
                {title}
              </Title>
              {badges}
            </Group>
            {description && (
              <Text component="div" c="dimmed">
                {description}
              </Text>
            )}
          </Stack>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
        {children}
      </Stack>
    </NamespaceContext>
  );
}

interface PanelProps {
  title?: string;
  actions?: ReactNode;
  /** No padding, for a table. */
  flush?: boolean;
  children: ReactNode;
}

export function Panel({ title, actions, flush, children }: PanelProps): ReactNode {
  const id = useId();
  return (
    <section className="panel" aria-labelledby={title && id}>
      {title && (
        <Group justify="space-between" gap="xs" px="md" pt="sm" pb={flush ? 4 : 0}>
          <Title order={2} id={id}>
            {title}
          </Title>
          <Group gap="xs">{actions}</Group>
        </Group>
      )}
      <Box px={flush ? 0 : 'md'} py={flush ? 0 : 'sm'}>
        {children}
      </Box>
    </section>
  );
}

/** A row of headline figures. */
export function Stats({
  items,
}: {
  items: { label: string; value: ReactNode; note?: ReactNode }[];
}): ReactNode {
  return (
    <SimpleGrid component="dl" m={0} spacing="sm" cols={{ base: 2, md: items.length }}>
      {items.map(({ label, value, note }) => (
        <Box key={label} className="panel" px="md" py="sm">
          <Text component="dt" size="xs" c="dimmed">
            {label}
          </Text>
          <Text component="dd" fz={22} fw={600}>
            {value}
          </Text>
          {note && (
            <Text component="dd" size="xs" c="dimmed">
              {note}
            </Text>
          )}
        </Box>
      ))}
    </SimpleGrid>
  );
}

/** Labelled values. One that is null, undefined or false is left out. */
export function Facts({ items }: { items: Record<string, ReactNode> }): ReactNode {
  const shown = Object.entries(items).filter(([, value]) => value != null && value !== false);
  return (
    <Box
      component="dl"
      m={0}
      display="grid"
      style={{ gridTemplateColumns: 'auto minmax(5em, 1fr)', gap: '7px 20px' }}
    >
      {shown.map(([label, value]) => (
        <Fragment key={label}>
          <Text component="dt" c="dimmed">
            {label}
          </Text>
          <Text component="dd" miw={0} style={{ overflowWrap: 'anywhere' }}>
            {value}
          </Text>
        </Fragment>
      ))}
    </Box>
  );
}

export interface PageTab {
  id: string;
  label: string;
  badge?: ReactNode;
  content: ReactNode;
}

/** Tabs kept in `?tab=`. A tab starts with a clean query string, but for the keys in `keep`. */
export function PageTabs({ tabs, keep = [] }: { tabs: PageTab[]; keep?: string[] }): ReactNode {
  const [search, setSearch] = useSearchParams();
  const current = tabs.find(({ id }) => id === search.get('tab')) ?? tabs[0];
  const open = (tab: string | null): void => {
    const next = new URLSearchParams([...search].filter(([key]) => keep.includes(key)));
    if (tab && tab !== tabs[0]?.id) next.set('tab', tab);
    setSearch(next);
  };
  return (
    <Tabs value={current?.id} onChange={open} keepMounted={false}>
      <Tabs.List mb="md">
        {tabs.map(({ id, label, badge }) => (
          <Tabs.Tab key={id} value={id} rightSection={badge} fw={500}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {tabs.map(({ id, content }) => (
        <Tabs.Panel key={id} value={id}>
          <Stack gap="md">{content}</Stack>
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
