import { Button, Code, FileButton, Group, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Document } from '../../contract/apply.ts';
import { Allowed } from '../shared/allowed.tsx';
import { useClient } from '../shared/api.ts';
import { DownloadButton } from '../shared/download-button.tsx';
import { Page, Panel } from '../shared/page.tsx';
import { ProblemAlert } from '../shared/states.tsx';
import { ApplyDialog } from './apply-dialog.tsx';

async function readExport(file: File): Promise<Document[]> {
  const items = await new Response(file).json().then(
    (json) => (json as { items?: unknown } | null)?.items,
    () => undefined,
  );
  if (Array.isArray(items)) return items as Document[];
  throw new Error(`${file.name} is not a JSON export of Heddle. For other files, use heddle apply.`);
}

export function ConfigurationPage(): ReactNode {
  const client = useClient();
  const read = useMutation({ mutationFn: readExport });
  return (
    <Page title="Export and apply" description="Everything that has been declared, as one file.">
      <Panel title="Export">
        <Stack gap="sm" align="flex-start">
          <Text>
            It has every resource that you may see, and no history, offset or secret. To keep a file for each
            in git, use <Code>heddle export --dir</Code>.
          </Text>
          <DownloadButton fileName="heddle-export.json" request={() => client.download('resources.export')}>
            Export everything
          </DownloadButton>
        </Stack>
      </Panel>
      <Allowed to="edit">
        <Panel title="Apply">
          <Stack gap="sm">
            <Text>It asks for the secrets and lists the changes first. It deletes nothing.</Text>
            <Group>
              {/* A new key lets the same file be chosen again. */}
              <FileButton
                key={read.submittedAt}
                accept=".json"
                onChange={(file) => file && read.mutate(file)}
              >
                {(props) => (
                  <Button variant="default" {...props}>
                    Choose an export
                  </Button>
                )}
              </FileButton>
            </Group>
            <ProblemAlert error={read.error} />
          </Stack>
        </Panel>
      </Allowed>
      {read.data && <ApplyDialog documents={read.data} onClose={read.reset} />}
    </Page>
  );
}
