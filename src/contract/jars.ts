import type { Static } from 'typebox';
import { Items, Shape, Text, Time, Whole } from './fields.ts';
import { listQuery, PageOf } from './list.ts';
import { operationGroup } from './operation.ts';

/** With Heddle's runner beside it, a jar stays below the 100 MiB that Flink takes by default. */
const MAX_JAR_MB = 80;

const Jar = Shape({
  id: Text("The SHA-256 of its content, which a job's udfUpload names."),
  name: Text('The file name that it was first uploaded with.'),
  bytes: Whole('Its size.'),
  createDate: Time('When it was uploaded.'),
  createdBy: Text('Who uploaded it.'),
  jobs: Items(Text('A job.'), 'The jobs that use it.'),
});
export type Jar = Static<typeof Jar>;

export const jarOperations = operationGroup('jars', {
  list: {
    method: 'GET',
    path: '/jars',
    summary: 'List jars',
    permission: 'view',
    query: Shape(listQuery(['name', 'bytes', 'createDate'])),
    response: PageOf(Jar),
  },
  upload: {
    method: 'POST',
    path: '/jars',
    summary: 'Upload a jar',
    description: `The body is the jar itself, of at most ${MAX_JAR_MB} MB. One that is stored already is answered with 200.`,
    permission: 'admin',
    query: Shape({
      name: Text('Its file name.', { format: 'resource-name', maxLength: 200, default: 'upload.jar' }),
    }),
    upload: { type: 'application/java-archive', maxMb: MAX_JAR_MB },
    response: Jar,
    status: 201,
  },
  get: { method: 'GET', path: '/jars/{id}', summary: 'Describe a jar', permission: 'view', response: Jar },
  delete: {
    method: 'DELETE',
    path: '/jars/{id}',
    summary: 'Delete a jar that no job uses',
    permission: 'admin',
  },
});
