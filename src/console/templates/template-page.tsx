import { Group, SimpleGrid, Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { resourceKinds } from '../../contract/kinds.ts';
import { templateKind, type Template } from '../../contract/templates.ts';
import { useApi } from '../shared/api.ts';
import { CodeBlock } from '../shared/code-block.tsx';
import type { Column } from '../shared/data-table.tsx';
import { formatCount } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Facts, PageTabs, Panel, type PageTab } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { ResourcePage } from '../shared/resource-page.tsx';
import { RevisionsTab } from '../shared/revisions-tab.tsx';
import { Empty } from '../shared/states.tsx';
import { path, usePathParam } from '../shared/url-state.ts';
import { Muted, ResourceLink, TextLink } from '../shared/values.tsx';
import { MakeDialog } from './make-dialog.tsx';
import { blankParameters, ParametersField } from './parameters-field.tsx';
import { Rendering } from './rendering.tsx';
import { SourceActions } from './source-actions.tsx';

/** The kinds that have no page for each resource, with the page that lists them. */
const listedAt: Record<string, string> = {
  System: '/connections',
  Engine: '/connections',
  Runtime: '/runtimes',
  LandingZone: '/landing-zones',
  Entity: '/landing-zones?tab=entities',
  Trigger: '/landing-zones?tab=triggers',
  AlertRule: '/alerts?tab=rules',
  AlertChannel: '/alerts?tab=channels',
  Grant: '/access',
};

const userColumns: Column<{ kind: string; name: string }>[] = [
  { header: 'Kind', sort: 'kind', width: '20%', cell: ({ kind }) => kind },
  {
    header: 'Name',
    sort: 'name',
    cell: ({ kind, name }) => (
      <TextLink to={listedAt[kind] ?? path(resourceKinds.find((one) => one.kind === kind)!.collection, name)}>
        {name}
      </TextLink>
    ),
  },
];

function Users({ name }: { name: string }): ReactNode {
  const state = useListQuery('kind');
  const query = useApi('templates.users', { params: { name }, query: state });
  return (
    <List
      label="Resources"
      {...{ state, query }}
      columns={userColumns}
      rowKey={(user) => `${user.kind}/${user.name}`}
      empty={
        <Empty title="Nothing is made from it yet">
          Name it under template in any resource, with its parameters.
        </Empty>
      }
    />
  );
}

function Overview({ template }: { template: Template }): ReactNode {
  const { name, body, defaultValue, placeholders, includes } = template;
  const [parameters, setParameters] = useState(() => blankParameters(placeholders));
  const listed = (kept: Template['placeholders']): ReactNode =>
    kept.length > 0 && <span className="code">{kept.map((one) => one.name).join(', ')}</span>;
  const make = (
    <DialogButton needs="edit" variant="default" label="Make a resource">
      {(close) => <MakeDialog {...{ template, parameters }} onClose={close} />}
    </DialogButton>
  );
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
      <Panel title="Template">
        <Stack gap="sm">
          <Facts
            items={{
              Requires: listed(placeholders.filter(({ required }) => required)) || <Muted>nothing</Muted>,
              Secret: listed(placeholders.filter(({ secret }) => secret)),
              Includes: includes.length > 0 && (
                <Group gap="xs">
                  {includes.map((other) => (
                    <ResourceLink key={other} section="templates" name={other} />
                  ))}
                </Group>
              ),
            }}
          />
          <CodeBlock label="Body and defaults" maxHeight={640}>
            {JSON.stringify({ body, defaultValue }, null, 2)}
          </CodeBlock>
        </Stack>
      </Panel>
      <Panel title="Render" actions={make}>
        <Stack gap="sm">
          <ParametersField value={parameters} onChange={setParameters} />
          <Rendering key={template.revision} {...{ name, parameters }} />
        </Stack>
      </Panel>
    </SimpleGrid>
  );
}

function tabsOf(template: Template): PageTab[] {
  const { name, users, revision, builtIn } = template;
  const revisions = <RevisionsTab kind={templateKind} name={name} latest={revision} hasDependents />;
  return [
    { id: 'overview', label: 'Overview', content: <Overview template={template} /> },
    {
      id: 'users',
      label: 'Made from it',
      badge: <Muted>{formatCount(users)}</Muted>,
      content: <Users name={name} />,
    },
    ...(builtIn ? [] : [{ id: 'revisions', label: 'Revisions', content: revisions }]),
  ];
}

export function TemplatePage(): ReactNode {
  const name = usePathParam('name');
  const query = useApi('templates.get', { params: { name } }, { refresh: 30_000 });
  return (
    <ResourcePage
      noun="template"
      {...{ name, query }}
      parent={{ label: 'Templates', to: '/templates' }}
      actions={({ builtIn }) => !builtIn && <SourceActions kind={templateKind} name={name} />}
    >
      {(template) => <PageTabs tabs={tabsOf(template)} />}
    </ResourcePage>
  );
}
