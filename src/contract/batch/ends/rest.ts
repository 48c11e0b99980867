import type { Static } from 'typebox';
import { HttpEndpoint } from '../../connection.ts';
import { Choice, Dictionary, HttpUrl, Optional, Secret, Shape, Tagged, Text, Whole } from '../../fields.ts';

export const restDefaults = { maxPages: 1000, retries: 5, requestTimeoutSeconds: 60 } as const;

const word = { minLength: 1, maxLength: 200 };
const HEADER_NAME = "^[\\w!#$%&'*+.^`|~-]+$";

export const RestConfig = Shape(
  {
    ...HttpEndpoint.properties,
    apiKey: Optional(
      Shape(
        {
          name: Text('The header or the query parameter, such as X-API-Key.', {
            ...word,
            pattern: HEADER_NAME,
          }),
          value: Secret('The key.'),
          in: Optional(Choice(['header', 'query'], 'Where it goes; in a header unless given.')),
        },
        'A key to send with every request.',
      ),
    ),
    oauth: Optional(
      Shape(
        {
          tokenUrl: HttpUrl("The provider's token endpoint."),
          clientId: Text('The client to ask as.', word),
          clientSecret: Secret("The client's secret."),
          scope: Optional(Text('The scope to ask for.', { maxLength: 2000 })),
          audience: Optional(
            Text('The audience to ask for, where the provider wants one.', { maxLength: 2000 }),
          ),
        },
        "Gets a bearer token by OAuth's client credentials grant.",
      ),
    ),
    testUrl: Optional(
      Text('What the connection test gets, relative to the URL; the URL itself unless given.', {
        maxLength: 4000,
      }),
    ),
  },
  'How to reach the API.',
);
export type RestConfig = Static<typeof RestConfig>;

const anyPaging = {
  maxPages: Optional(
    Whole(`A load that needs more pages fails; ${restDefaults.maxPages} unless given.`, {
      minimum: 1,
      maximum: 100_000,
    }),
  ),
};
const byParameter = {
  in: Optional(Choice(['query', 'body'], "Where the parameter goes: the query, unless a POST's JSON body.")),
  morePath: Optional(
    Text('Where a page says with true or false whether another follows, such as has_more.', word),
  ),
  ...anyPaging,
};

const Paging = Tagged(
  'by',
  [
    Shape({
      by: Choice(['page'], 'Counts pages, until one has no records.'),
      parameter: Optional(Text("The parameter for the page's number; page unless given.", word)),
      start: Optional(Whole("The first page's number; 1 unless given.", { minimum: 0 })),
      ...byParameter,
    }),
    Shape({
      by: Choice(['offset'], 'Counts records, until a page has none.'),
      parameter: Optional(Text('The parameter for the records to skip; offset unless given.', word)),
      start: Optional(Whole("The first record's offset; 0 unless given.", { minimum: 0 })),
      ...byParameter,
    }),
    Shape({
      by: Choice(['cursor'], "Sends each page's cursor back, until there is none."),
      parameter: Optional(Text('The parameter for the cursor; cursor unless given.', word)),
      cursorPath: Text('Where a page has the next cursor, such as meta.next.', word),
      ...byParameter,
    }),
    Shape({
      by: Choice(['next-url'], "Follows a URL in each page's body, until there is none."),
      nextPath: Text('Where a page has the next URL, such as links.next.', word),
      ...anyPaging,
    }),
    Shape({
      by: Choice(['link'], 'Follows rel="next" in the Link header, until there is none.'),
      ...anyPaging,
    }),
  ],
  "How to get the next page. Without it there is one request. The page's size goes in the URL or the body.",
);
export type Paging = Static<typeof Paging>;

const TOKENS = '{watermark}, {windowFrom}, {windowBefore} and {logicalTime} are filled in.';

export const restSourceFields = {
  url: Text(`The path and query, relative to the system's URL. ${TOKENS}`, { maxLength: 4000 }),
  method: Optional(Choice(['GET', 'POST'], 'GET unless given. A GET ignores its body.')),
  body: Optional(
    Text(`The body of a POST: JSON, unless a Content-Type header says otherwise. ${TOKENS}`, {
      maxLength: 200_000,
    }),
  ),
  headers: Optional(
    Dictionary(
      Text('Its value.', { maxLength: 8000, pattern: '^[\\t -~]*$' }),
      'Headers to send. Credentials belong in the system.',
      {
        maxProperties: 50,
        propertyNames: { pattern: HEADER_NAME },
      },
    ),
  ),
  startFrom: Optional(
    Text(
      'What {watermark} and {windowFrom} stand for in the first run. Without it their query parameter is left out.',
      word,
    ),
  ),
  paging: Optional(Paging),
  retries: Optional(
    Whole(
      `How often to repeat a request after 429, 5xx or a lost connection; ${restDefaults.retries} unless given.`,
      {
        minimum: 0,
        maximum: 20,
      },
    ),
  ),
  requestTimeoutSeconds: Optional(
    Whole(`How long the API may be silent; ${restDefaults.requestTimeoutSeconds} unless given.`, {
      minimum: 1,
      maximum: 3600,
    }),
  ),
};
