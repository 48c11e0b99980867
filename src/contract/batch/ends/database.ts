import type { Static } from 'typebox';
import { TlsConfig } from '../../connection.ts';
import { Choice, Flag, Optional, Secret, Shape, Text, Whole } from '../../fields.ts';
import { Key, Sql } from './common.ts';

const accessFields = {
  host: Text("The server's name or address.", { minLength: 1, maxLength: 255 }),
  port: Optional(Whole("The server's port; the usual one unless given.", { minimum: 1, maximum: 65_535 })),
  database: Text('The database.', { minLength: 1, maxLength: 255 }),
  user: Text('Who to sign in as.', { minLength: 1, maxLength: 255 }),
  password: Optional(Secret("The user's password.")),
  tls: Optional({ ...TlsConfig, description: 'TLS settings. Even an empty object switches TLS on.' }),
};

export const databaseConfigs = {
  postgres: Shape(accessFields, 'How to reach the database.'),
  mysql: Shape(
    {
      ...accessFields,
      allowPublicKeyRetrieval: Optional(
        Flag(
          'Without TLS, encrypts the password with whatever key the server sends. Only for a trusted network.',
        ),
      ),
    },
    'How to reach the database.',
  ),
};
/** Either type's, since MySQL's only adds to PostgreSQL's. */
export type DatabaseConfig = Static<typeof databaseConfigs.mysql>;

const table = Text('The table, with its schema if it needs one: public.orders.', {
  minLength: 1,
  maxLength: 400,
});
const chunks = Optional(
  Shape(
    {
      column: Text('An integer column to split by.'),
      count: Whole('How many parts to read side by side.', { minimum: 2, maximum: 32 }),
    },
    'Reads in parallel parts.',
  ),
);

export const tableSourceFields = { table, chunks };
export const querySourceFields = { query: Sql('The SELECT whose rows to read.'), chunks };

export const tableTargetFields = {
  table,
  write: Optional(
    Choice(['append', 'replace', 'merge'], 'What to do with the rows that are there; append unless given.'),
  ),
  key: Optional(Key('For merge: the columns that identify a row.')),
  createTable: Optional(Flag('False fails the load if the table is missing, instead of creating it.')),
  sqlBefore: Optional(Sql("Runs before the rows are written, in the load's transaction.")),
  sqlAfter: Optional(Sql("Runs after the rows are written, in the load's transaction.")),
};
