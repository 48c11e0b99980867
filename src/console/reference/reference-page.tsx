import { Badge, Button, Grid, Group, ScrollArea, Stack, Text, Title } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import { API_BASE } from '../../contract/operation.ts';
import { useApi } from '../shared/api.ts';
import { CodeBlock } from '../shared/code-block.tsx';
import { sentenceCase } from '../shared/format.ts';
import type { JsonSchema } from '../shared/json-schema.ts';
import { UrlInput } from '../shared/list.tsx';
import { Page, Panel } from '../shared/page.tsx';
import { prose } from '../shared/prose.tsx';
import { Loaded } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { serverUrl } from '../shell/base-path.ts';
import {
  curlCommand,
  endpointsOf,
  parametersOf,
  schemaOf,
  type Endpoint,
  type OpenApiDocument,
} from './endpoints.ts';
import { SchemaTree } from './schema-tree.tsx';

const methodColors: Partial<Record<string, string>> = { GET: 'blue', POST: 'green', DELETE: 'red' };

function Method({ method }: { method: string }): ReactNode {
  return (
    <Badge color={methodColors[method] ?? 'orange'} w={54} px={0} fz={11} fw={600}>
      {method}
    </Badge>
  );
}

function Index({ endpoints, current }: { endpoints: Endpoint[]; current: Endpoint | undefined }): ReactNode {
  const [search] = useUrlState();
  const q = search.get('q') ?? '';
  const found = endpoints.filter(({ method, path, summary }) =>
    `${method} ${path} ${summary}`.toLowerCase().includes(q.toLowerCase()),
  );
  return (
    <Stack component="nav" aria-label="Operations" gap="xs" pos="sticky" top={16}>
      <UrlInput name="q" label="Search operations" width="100%" />
      <ScrollArea.Autosize mah="calc(100vh - 160px)" className="panel" p={6} scrollbars="y">
        {found.length === 0 && <Text p="xs">Nothing matches.</Text>}
        {[...new Set(found.flatMap(({ tags }) => tags))].map((tag) => (
          <div key={tag}>
            <Text size="xs" fw={600} p="xs" pb={4}>
              {sentenceCase(tag.replace(/[A-Z]|-/g, ' $&').replaceAll('-', ''))}
            </Text>
            {found
              .filter(({ tags }) => tags.includes(tag))
              .map(({ operationId, method, path, summary }) => (
                <Link
                  key={operationId}
                  className="nav-link"
                  title={summary}
                  to={`?${new URLSearchParams({ ...(q && { q }), operation: operationId }).toString()}`}
                  aria-current={operationId === current?.operationId ? 'page' : undefined}
                  style={{ paddingBlock: 3 }}
                >
                  <Method method={method} />
                  <span className="code">
                    {path.split(/(?=\/)/).map((step, index) => (
                      <Fragment key={index}>
                        {step}
                        <wbr />
                      </Fragment>
                    ))}
                  </span>
                </Link>
              ))}
          </div>
        ))}
      </ScrollArea.Autosize>
    </Stack>
  );
}

function Operation({ endpoint, problem }: { endpoint: Endpoint; problem: JsonSchema }): ReactNode {
  const authentication = useApi('server.info', {}, { refresh: false }).data?.authentication;
  const permission = endpoint['x-permission'];
  const [status, success] = Object.entries(endpoint.responses)[0] ?? [];
  const [body, answer] = [schemaOf(endpoint.requestBody), schemaOf(success)];
  return (
    <Stack gap="sm">
      <Title order={2} fz="lg">
        {endpoint.summary}
      </Title>
      <Group gap="xs">
        <Method method={endpoint.method} />
        <b className="code">{API_BASE + endpoint.path}</b>
        <Badge color="gray" ml="auto">
          {permission === 'public' ? 'Needs no token' : `Permission: ${permission}`}
        </Badge>
      </Group>
      {endpoint.description && <Text>{prose(endpoint.description)}</Text>}
      <CodeBlock label="Example command">
        {curlCommand(endpoint, serverUrl + API_BASE, authentication === 'token' && permission !== 'public')}
      </CodeBlock>
      {endpoint.parameters.length > 0 && (
        <Panel title="Parameters">
          <SchemaTree input schema={parametersOf(endpoint)} />
        </Panel>
      )}
      {body && (
        <Panel title="Request body">
          <SchemaTree input schema={body} />
        </Panel>
      )}
      <Panel title={`Answer: ${status}`}>
        {answer ? <SchemaTree schema={answer} /> : <Text c="dimmed">No body.</Text>}
      </Panel>
      <Panel title="Any failure">
        <SchemaTree schema={problem} />
      </Panel>
    </Stack>
  );
}

function Reference({ document }: { document: OpenApiDocument }): ReactNode {
  const [search] = useUrlState();
  const endpoints = endpointsOf(document);
  const current =
    endpoints.find(({ operationId }) => operationId === search.get('operation')) ?? endpoints[0];
  return (
    <Grid gap="lg">
      <Grid.Col span={{ base: 12, md: 4 }}>
        <Index endpoints={endpoints} current={current} />
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 8 }}>
        {current && (
          <Operation
            key={current.operationId}
            endpoint={current}
            problem={document.components.schemas.Problem}
          />
        )}
      </Grid.Col>
    </Grid>
  );
}

export function ReferencePage(): ReactNode {
  const query = useApi('server.openapi', {}, { refresh: false });
  const download = (
    <Button
      component="a"
      href={`${serverUrl}${API_BASE}/openapi.json`}
      download
      variant="default"
      leftSection={<IconDownload size={14} />}
    >
      openapi.json
    </Button>
  );
  return (
    <Page
      title="API reference"
      description="Everything that the console does, it does through this API."
      actions={download}
    >
      <Loaded query={query}>
        {(document) => <Reference document={document as unknown as OpenApiDocument} />}
      </Loaded>
    </Page>
  );
}
