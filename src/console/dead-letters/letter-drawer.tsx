import { Button, Drawer, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { DeadLetterDetail } from '../../contract/dead-letters/letter.ts';
import { useApi } from '../shared/api.ts';
import { CodeBlock } from '../shared/code-block.tsx';
import { formatTime, sentenceCase } from '../shared/format.ts';
import { Facts } from '../shared/page.tsx';
import { payloadText } from '../shared/payload.ts';
import { RecordContentView } from '../shared/record-content.tsx';
import { Loaded } from '../shared/states.tsx';
import { Ago } from '../shared/values.tsx';
import { LetterStatusBadge, originOf } from './letter-columns.tsx';
import type { LetterAction } from './letter-dialogs.tsx';
import { useLetterVerbs } from './letter-verbs.ts';

interface LetterProps {
  onAction: (action: LetterAction) => void;
}

function Letter({ letter, onAction }: LetterProps & { letter: DeadLetterDetail }): ReactNode {
  const { id, status, statusDate, value, valueInfo } = letter;
  const letters = { items: [{ id }] };
  const verbs = useLetterVerbs();
  return (
    <Stack>
      {status !== 'REPLAYED' && (
        <Group gap="xs">
          {/* Mending the start of a truncated value would drop the rest. */}
          {verbs.includes('Replay') && !valueInfo.truncated && (
            <Button
              onClick={() => onAction({ verb: 'Replay', letters, mend: payloadText(value, valueInfo) })}
            >
              Mend and replay
            </Button>
          )}
          {verbs.includes('Replay') && (
            <Button variant="default" onClick={() => onAction({ verb: 'Replay', letters })}>
              Replay as it is
            </Button>
          )}
          {verbs.includes('Dismiss') && status === 'OPEN' && (
            <Button variant="default" onClick={() => onAction({ verb: 'Dismiss', letters })}>
              Dismiss
            </Button>
          )}
        </Group>
      )}
      <Facts
        items={{
          Status: (
            <Group gap={6}>
              <LetterStatusBadge status={status} />
              {statusDate && (
                <span>
                  <Ago time={statusDate} /> by {letter.statusBy}
                </span>
              )}
            </Group>
          ),
          Origin: originOf(letter),
          'Record time': letter.timestamp && formatTime(letter.timestamp),
          'Failed in': letter.stage && sentenceCase(letter.stage),
          Reason: <span className="code">{letter.reason}</span>,
        }}
      />
      <RecordContentView record={letter} />
      {letter.trace && (
        <Stack gap={4}>
          <Text fw={600}>Stack trace</Text>
          <CodeBlock label="Stack trace" maxHeight={280}>
            {letter.trace}
          </CodeBlock>
        </Stack>
      )}
    </Stack>
  );
}

interface DrawerProps extends LetterProps {
  name: string;
  id: string | null;
  onClose: () => void;
}

export function LetterDrawer({ name, id, onAction, onClose }: DrawerProps): ReactNode {
  const query = useApi(
    'deadLetters.get',
    { params: { name, id: id ?? '' } },
    { refresh: false, enabled: id !== null },
  );
  return (
    <Drawer opened={id !== null} onClose={onClose} size="xl" title="Dead letter">
      <Loaded query={query}>{(letter) => <Letter letter={letter} onAction={onAction} />}</Loaded>
    </Drawer>
  );
}
