import { expect, test } from 'vitest';
import { curlCommand } from '../../src/console/reference/endpoints.ts';

const commandFor = (type: string) =>
  curlCommand(
    {
      method: 'POST',
      path: '/things',
      operationId: 'things.create',
      tags: [],
      summary: '',
      'x-permission': 'edit',
      parameters: [],
      requestBody: { content: { [type]: { schema: {} } } },
      responses: {},
    },
    '/api/v1',
    false,
  );

test('the example command sends JSON as JSON, and an upload as its own bytes', () => {
  expect(commandFor('application/json')).toContain("-H 'Content-Type: application/json' -d @body.json");
  expect(commandFor('application/java-archive')).toContain(
    "-H 'Content-Type: application/java-archive' --data-binary @FILE",
  );
});
