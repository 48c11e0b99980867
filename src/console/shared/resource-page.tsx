import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { statusOf } from './api.ts';
import { Page, type Crumb } from './page.tsx';
import { Marks, type Named } from './resource-columns.tsx';
import { Empty, Loaded } from './states.tsx';
import { TextLink } from './values.tsx';

interface ResourcePageProps<T> {
  noun: string;
  name: string;
  /** The page that lists its kind. */
  parent: Crumb;
  query: UseQueryResult<T>;
  /** Whether it has runs, which outlast it in the history. */
  hasRuns?: boolean;
  badges?: (resource: T) => ReactNode;
  /** In place of its own description. */
  description?: (resource: T) => ReactNode;
  actions: (resource: T) => ReactNode;
  children: (resource: T) => ReactNode;
}

/** The page of one resource, in each state of reading it. Its namespace decides the actions on offer. */
export function ResourcePage<T extends Named & { namespace?: string | null }>(
  props: ResourcePageProps<T>,
): ReactNode {
  const { noun, name, parent, query, hasRuns, badges, description, actions, children } = props;
  const { data, error } = query;
  if (statusOf(error) === 404) {
    const runs = (
      <>
        If it was deleted, its runs are still in the{' '}
        <TextLink to={`/history?q=${encodeURIComponent(name)}`}>history</TextLink>.
      </>
    );
    const others = (
      <>
        Look for it among the <TextLink to={parent.to}>{parent.label.toLowerCase()}</TextLink>.
      </>
    );
    return (
      <Page title={name} parents={[parent]}>
        <Empty title={`There is no ${noun} of this name.`}>{hasRuns ? runs : others}</Empty>
      </Page>
    );
  }
  return (
    <Page
      key={name}
      title={name}
      parents={[parent]}
      namespace={data?.namespace}
      badges={
        data && (
          <>
            {badges?.(data)}
            <Marks builtIn={data.builtIn} disabled={data.disabled} template={data.template} />
          </>
        )
      }
      description={data && (description?.(data) ?? data.description)}
      actions={data && actions(data)}
    >
      <Loaded query={query}>{children}</Loaded>
    </Page>
  );
}
