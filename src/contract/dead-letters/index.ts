import { Shape } from '../fields.ts';
import { PageOf, pagingQuery } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { CausePage, CauseQuery, DeadLetterDetail, LetterPage, LetterQuery } from './letter.ts';
import { DismissRequest, DismissResult, Replay, ReplayRequest, ReplayResult } from './replay.ts';
import { SetAside, SetAsideRequest } from './set-aside.ts';

const read = { method: 'GET', permission: 'records' } as const;
const PagingQuery = Shape(pagingQuery);

export const deadLetterOperations = {
  ...operationGroup('deadLetters', {
    list: {
      ...read,
      path: '/jobs/{name}/dead-letters',
      summary: "List a job's dead letters, newest first",
      description: 'A record that reached the dead-letter topic more than once is listed once.',
      query: LetterQuery,
      response: LetterPage,
    },
    get: {
      ...read,
      path: '/jobs/{name}/dead-letters/{id}',
      summary: 'Read one dead letter, with its stack trace',
      response: DeadLetterDetail,
    },
    causes: {
      ...read,
      path: '/jobs/{name}/dead-letter-causes',
      summary: 'Count dead letters by cause, most first',
      query: CauseQuery,
      response: CausePage,
    },
    replay: {
      method: 'POST',
      path: '/jobs/{name}/dead-letters/replay',
      summary: 'Write dead letters back to their topic',
      description: 'With a conflict and no `force`, it answers 409 and writes nothing. A dry run lists them.',
      permission: 'edit',
      body: ReplayRequest,
      response: ReplayResult,
    },
    dismiss: {
      method: 'POST',
      path: '/jobs/{name}/dead-letters/dismiss',
      summary: 'Mark dead letters as dealt with',
      description: 'They stay in their topic, and can still be replayed by id.',
      permission: 'operate',
      body: DismissRequest,
      response: DismissResult,
    },
    replays: {
      method: 'GET',
      path: '/jobs/{name}/replays',
      summary: 'List the replays of a job, newest first',
      permission: 'view',
      query: PagingQuery,
      response: PageOf(Replay),
    },
  }),
  ...operationGroup('setAsides', {
    start: {
      method: 'POST',
      path: '/jobs/{name}/set-asides',
      summary: 'Find the row that a failed sink chokes on, and move it to the dead letters',
      description: 'Answers 409 unless a task has failed because the target refused a row.',
      permission: 'operate',
      body: SetAsideRequest,
      response: SetAside,
      status: 202,
    },
    list: {
      ...read,
      path: '/jobs/{name}/set-asides',
      summary: 'List the searches for rejected rows, newest first',
      query: PagingQuery,
      response: PageOf(SetAside),
    },
    get: { ...read, path: '/jobs/{name}/set-asides/{id}', summary: 'Watch one search', response: SetAside },
  }),
};
