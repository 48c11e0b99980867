import { Alert, Anchor, Code, Stack, Text } from '@mantine/core';
import { IconPlugConnectedX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { SourceStatus } from '../../contract/status.ts';
import type { Hold } from '../../contract/upkeep.ts';
import { useApi } from '../shared/api.ts';
import { sourceTitles } from '../shared/sources.ts';
import { useShown } from '../shared/shown-errors.ts';
import { Ago } from '../shared/values.tsx';

function Outage({ status: { source, name, error, lastSuccess } }: { status: SourceStatus }): ReactNode {
  return (
    <Text>
      <b>
        {sourceTitles[source]} {source !== 'mongodb' && `“${name}” `}cannot be reached.
      </b>{' '}
      {lastSuccess && (
        <>
          It last answered <Ago time={lastSuccess} />.{' '}
        </>
      )}
      {error}{' '}
      {source !== 'mongodb' && (
        <Anchor component={Link} to="/connections">
          Check the connection
        </Anchor>
      )}
    </Text>
  );
}

function OnHold({ hold }: { hold: Hold }): ReactNode {
  return (
    <Text>
      <b>Heddle is on hold after a restore.</b> It shows a backup that was made <Ago time={hold.backupDate} />
      , and carries out no job, task or alert. An admin can see what would change with{' '}
      <Code>heddle hold</Code>, and release it.
    </Text>
  );
}

/** Says which source is down or that all is on hold, so that nobody takes old figures for current ones. */
export function StatusBanner(): ReactNode {
  const { data, error } = useApi('server.status', {});
  useShown(error);
  const down = data?.sources.filter(({ up }) => up === false) ?? [];
  if (!error && down.length === 0 && !data?.hold) return null;
  return (
    <Alert color="yellow" py="xs" icon={<IconPlugConnectedX size={18} />} aria-label="Outages">
      <Stack gap={4}>
        {data?.hold && <OnHold hold={data.hold} />}
        {error ? (
          <Text>
            <b>{error.message}</b> The console keeps trying.
          </Text>
        ) : (
          down.map((status) => <Outage key={`${status.source}/${status.name}`} status={status} />)
        )}
      </Stack>
    </Alert>
  );
}
