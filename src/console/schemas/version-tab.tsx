import { Group, NativeSelect, SimpleGrid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Subject, SubjectVersion } from '../../contract/schemas/subjects.ts';
import { useApi } from '../shared/api.ts';
import { CodeBlock } from '../shared/code-block.tsx';
import { Facts, Panel } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { Muted } from '../shared/values.tsx';
import { FieldTable } from './field-table.tsx';
import { SubjectLink } from './subject-values.tsx';

interface VersionSelectProps {
  /** The key in the query string. */
  name: string;
  label: string;
  versions: number[];
  value: number;
}

export function VersionSelect({ name, label, versions, value }: VersionSelectProps): ReactNode {
  const [, change] = useUrlState();
  const data = [...new Set([...versions, value])].toReversed().map((version) => ({
    value: String(version),
    label: `Version ${version}${version === versions.at(-1) ? ' (latest)' : ''}`,
  }));
  return (
    <NativeSelect
      size="xs"
      aria-label={label}
      data={data}
      value={value}
      onChange={(event) => change({ [name]: event.target.value })}
    />
  );
}

function References({ version, system }: { version: SubjectVersion; system: string }): ReactNode {
  const links = (list: { subject: string; version: number; name?: string }[]): ReactNode =>
    list.length > 0 &&
    list.map((one, index) => (
      <div key={index}>
        <SubjectLink {...one} system={system} />{' '}
        {one.name && one.name !== one.subject && <Muted>as {one.name}</Muted>}
      </div>
    ));
  if (version.references.length + version.referencedBy.length === 0) return null;
  return (
    <Panel title="References">
      <Facts
        items={{ 'Refers to': links(version.references), 'Referred to by': links(version.referencedBy) }}
      />
    </Panel>
  );
}

export function VersionTab({
  subject: { subject, system, versions, version: latest },
}: {
  subject: Subject;
}): ReactNode {
  const [search] = useUrlState();
  const chosen = Number(search.get('version')) || (versions?.at(-1) ?? latest);
  const params = { subject, version: String(chosen ?? 'latest') };
  const query = useApi('subjects.version', { params, query: { system } }, { refresh: false });
  return (
    <>
      <Group gap="sm">
        {versions && chosen && (
          <VersionSelect name="version" label="Version" versions={versions} value={chosen} />
        )}
        {query.data && <Muted>Records written with it carry schema id {query.data.schemaId}.</Muted>}
      </Group>
      <Loaded query={query}>
        {(version) => (
          <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
            <Stack miw={0}>
              <Panel title="Fields" flush>
                <FieldTable fields={version.fields} />
              </Panel>
              <References {...{ version, system }} />
            </Stack>
            <Panel title="Text">
              <CodeBlock label="Schema text" maxHeight={570}>
                {version.schema}
              </CodeBlock>
            </Panel>
          </SimpleGrid>
        )}
      </Loaded>
    </>
  );
}
