import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { targetOffers } from '../../contract/batch/ends/index.ts';
import { entityKind, type Entity } from '../../contract/landing/entity.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { useListQuery } from '../shared/list.tsx';
import { nameColumn } from '../shared/resource-columns.tsx';
import { Empty } from '../shared/states.tsx';
import { useAll, useNames } from '../shared/use-all.ts';
import { ResourceLink, TextLink } from '../shared/values.tsx';
import { EditableList } from './editable-list.tsx';
import { entityFields } from './entity-fields.ts';
import { landingPath } from './links.ts';
import { useLikelyZone, useZoneFilter } from './zone-filter.tsx';

const columns: Column<Entity>[] = [
  { ...nameColumn, width: '16%' },
  { header: 'Zone', sort: 'landingZone', cell: ({ landingZone }) => landingZone },
  {
    header: 'Files',
    cell: ({ pattern, format, validFrom, validTo }) => (
      <>
        <span className="code">{pattern}</span>
        <Text size="xs" c="dimmed">
          {[format, validFrom && `from ${validFrom}`, validTo && `until ${validTo}`]
            .filter(Boolean)
            .join(' · ')}
        </Text>
      </>
    ),
  },
  {
    header: 'Target',
    cell: ({ target: { system, table, topic, path, fileName } }) => (
      <>
        <span className="code">
          {table ?? topic ?? [path?.replace(/\/$/, ''), fileName].filter(Boolean).join('/')}
        </span>
        <Text size="xs" c="dimmed">
          on {system}
        </Text>
      </>
    ),
  },
  { header: 'Task', cell: ({ task }) => <ResourceLink section="tasks" name={task} /> },
  {
    header: 'Assets',
    hideHeader: true,
    cell: ({ name }) => (
      <TextLink to={landingPath('assets', { entity: name })} aria-label={`Assets of ${name}`}>
        Assets
      </TextLink>
    ),
  },
];

export function EntitiesTab(): ReactNode {
  const state = useListQuery('name');
  const query = useApi('entities.list', { query: { ...state, landingZone: useZoneFilter() } });
  const systems = (useAll('systems').data?.items ?? []).filter(({ type }) => type in targetOffers);
  return (
    <EditableList
      label="Entities"
      {...{ state, query, columns }}
      editor={{
        kind: entityKind,
        initial: { landingZone: useLikelyZone(), format: 'csv' },
        choices: {
          landingZone: useNames('landing-zones'),
          runtime: useNames('runtimes'),
          system: systems.map(({ name }) => name),
        },
        fields: (spec) => entityFields(spec, systems),
      }}
      whenDeleted="Its loads that are under way are canceled, and its files go to quarantine from now on. What it has loaded stays."
      empty={
        <Empty title="No entities yet">
          An entity is a kind of file: a name pattern, a format, columns and a target. A file that matches
          none goes to quarantine.
        </Empty>
      }
    />
  );
}
