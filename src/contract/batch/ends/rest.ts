import type { Static } from 'typebox';
import { HttpEndpoint } from '../../connection.ts';
import { Choice, Optional, Shape, Text } from '../../fields.ts';

export const RestConfig = Shape({ ...HttpEndpoint.properties }, 'How to reach the API.');
export type RestConfig = Static<typeof RestConfig>;

export const restSourceFields = {
  url: Text("The path and query, relative to the system's URL.", { maxLength: 4000 }),
  method: Optional(Choice(['GET', 'POST'], 'GET unless given. A GET ignores its body.')),
  body: Optional(Text('The body of a POST.', { maxLength: 200_000 })),
};
