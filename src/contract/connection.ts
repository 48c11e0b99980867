import type { Static } from 'typebox';
import { Flag, HttpUrl, Items, Nullable, Optional, Secret, Shape, Text } from './fields.ts';

const pem = { maxLength: 500_000 };

export const TlsConfig = Shape(
  {
    ca: Optional(Text("The authorities to trust, as PEM text, instead of the system's.", pem)),
    cert: Optional(Text('The client certificate for mutual TLS, as PEM text.', pem)),
    key: Optional(Secret("The client certificate's private key, as PEM text.")),
    passphrase: Optional(Secret('The passphrase of the private key.')),
    rejectUnauthorized: Optional(Flag("False accepts a server's certificate unchecked.")),
  },
  'TLS settings. For Kafka, even an empty object switches TLS on.',
);
export type TlsConfig = Static<typeof TlsConfig>;

/** How to sign in to an HTTP server. */
export const httpAccessFields = {
  username: Optional(Text('For basic authentication.')),
  password: Optional(Secret('For basic authentication.')),
  token: Optional(Secret('A bearer token.')),
  tls: Optional(TlsConfig),
};

export const HttpEndpoint = Shape({
  url: HttpUrl('The base URL, which may have a path.'),
  ...httpAccessFields,
});
export type HttpEndpoint = Static<typeof HttpEndpoint>;

const ConnectionCheck = Shape({
  name: Text('What was tried.'),
  passed: Flag('Whether it worked.'),
  detail: Text('What was found, or what went wrong.'),
  hint: Nullable(Text('What to do about a failure.')),
});
export type ConnectionCheck = Static<typeof ConnectionCheck>;

export const ConnectionTest = Shape({
  passed: Flag('Whether every check passed.'),
  checks: Items(ConnectionCheck, 'Each thing that was tried.'),
});
export type ConnectionTest = Static<typeof ConnectionTest>;
