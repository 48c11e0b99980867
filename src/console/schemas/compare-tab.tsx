import { Box, Checkbox, Group } from '@mantine/core';
import { structuredPatch } from 'diff';
import { useMemo, type ReactNode } from 'react';
import type { SchemaDiff, Subject } from '../../contract/schemas/subjects.ts';
import { useApi } from '../shared/api.ts';
import { DiffLine } from '../shared/diff-view.tsx';
import { Panel } from '../shared/page.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { useKeptFlag, useUrlState } from '../shared/url-state.ts';
import { Muted } from '../shared/values.tsx';
import { FieldChanges } from './field-table.tsx';
import { VersionSelect } from './version-tab.tsx';

/** Comparing takes time that grows with the square of the lines that differ. */
const MAX_CHANGED_LINES = 3000;
const marks: Partial<Record<string, 'add' | 'remove'>> = { '+': 'add', '-': 'remove' };

/** A new version of a reference changes a schema without changing its text, so references are compared too. */
function textOf({ schema, references }: SchemaDiff['from']): string {
  const lines = references.map(
    ({ name, subject, version }) => `Reference ${name}: ${subject}, version ${version}`,
  );
  return `${[schema.trimEnd(), ...lines].join('\n')}\n`;
}

function TextDiff({ from, to }: SchemaDiff): ReactNode {
  const [whole, setWhole] = useKeptFlag('whole');
  const hunks = useMemo(() => {
    const options = { context: whole ? Number.MAX_SAFE_INTEGER : 4, maxEditLength: MAX_CHANGED_LINES };
    return structuredPatch('', '', textOf(from), textOf(to), '', '', options)?.hunks;
  }, [from, to, whole]);
  return (
    <Panel
      title="Text"
      flush
      actions={
        <Checkbox
          label="Show unchanged lines"
          checked={whole}
          onChange={(event) => setWhole(event.target.checked)}
        />
      }
    >
      {!hunks?.length && <Empty title={hunks ? 'The texts are the same' : 'Too many lines differ to show'} />}
      {hunks?.map(({ newStart, lines }) => (
        <Box key={newStart} py={6} pos="relative">
          <Box className="code" px="md" pb={2} c="dimmed">
            Line {newStart}
          </Box>
          {lines.map((line, index) => (
            <DiffLine key={index} change={marks[line.charAt(0)]}>
              {line.slice(1)}
            </DiffLine>
          ))}
        </Box>
      ))}
    </Panel>
  );
}

function Comparison({
  subject,
  system,
  versions,
}: {
  subject: string;
  system: string;
  versions: number[];
}): ReactNode {
  const [search] = useUrlState();
  const to = Number(search.get('to')) || versions.at(-1)!;
  const from = Number(search.get('from')) || (versions.findLast((version) => version < to) ?? to);
  const query = useApi(
    'subjects.diff',
    { params: { subject }, query: { system, from, to } },
    { refresh: false },
  );
  return (
    <>
      <Group gap="xs">
        <VersionSelect name="from" label="From version" versions={versions} value={from} />
        <Muted>to</Muted>
        <VersionSelect name="to" label="To version" versions={versions} value={to} />
      </Group>
      <Loaded query={query}>
        {(diff) => (
          <>
            <Panel title="Fields" flush>
              <FieldChanges changes={diff.changes} />
            </Panel>
            <TextDiff {...diff} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function CompareTab({ subject: { subject, system, versions } }: { subject: Subject }): ReactNode {
  if (versions && versions.length > 1) return <Comparison {...{ subject, system, versions }} />;
  return (
    <Panel flush>
      <Empty title={versions ? 'There is only one version' : 'The versions are unknown'}>
        {versions
          ? 'Register a new version, and its changes show here.'
          : 'They show once the registry answers.'}
      </Empty>
    </Panel>
  );
}
