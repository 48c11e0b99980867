import { createHash } from 'node:crypto';
import { unzipSync } from 'fflate';
import type { Jar } from '../../contract/jars.ts';
import { HeddleError, notFound } from '../../platform/errors.ts';
import type { Feature } from '../../platform/feature.ts';
import { Reply } from '../../platform/http/handlers.ts';
import { listPage } from '../../platform/listing.ts';
import { JarStore, type StoredJar } from './store.ts';

export { JarStore };
export type JarUsers = () => Promise<{ job: string; jar: string | null | undefined }[]>;

/** Reads the table of contents, and unpacks nothing. */
function requireClasses(content: Buffer): void {
  const names: string[] = [];
  try {
    unzipSync(content, {
      filter({ name }) {
        names.push(name);
        return false;
      },
    });
  } catch {
    throw new HeddleError('invalid', 'The body is not a jar, or is cut short.', {
      hint: 'Send the file itself as the body, not a form: curl --data-binary @functions.jar',
    });
  }
  if (!names.some((name) => /\.(class|jar)$/.test(name)))
    throw new HeddleError('invalid', 'The jar holds no compiled class.');
}

export function jarsFeature(store: JarStore, users: JarUsers): Feature {
  async function present(jars: StoredJar[]): Promise<Jar[]> {
    const uses = await users();
    const jobsOf = (id: string): string[] => [
      ...new Set(uses.flatMap(({ job, jar }) => (jar === id ? job : []))),
    ];
    return jars.map((jar) => ({ ...jar, jobs: jobsOf(jar.id) }));
  }
  async function get(id: string): Promise<Jar> {
    const jar = await store.find(id);
    if (!jar) throw notFound('jar', id);
    return (await present([jar]))[0]!;
  }

  return {
    handlers: {
      'jars.list': async ({ query }) =>
        listPage(await present(await store.all()), query, {
          sort: '-createDate',
          searched: ({ id, name }) => [id, name],
        }),
      'jars.get': ({ params }) => get(params.id),
      'jars.upload': async ({ query, body, caller }) => {
        const content = Buffer.from(body.buffer, body.byteOffset, body.byteLength);
        requireClasses(content);
        const id = createHash('sha256').update(content).digest('hex');
        if (await store.find(id)) return new Reply(await get(id), { status: 200 });
        await store.add(id, content, { name: query.name, by: caller });
        return get(id);
      },
      'jars.delete': async ({ params }) => {
        const { jobs } = await get(params.id);
        if (jobs.length > 0) throw new HeddleError('conflict', `The job "${jobs[0]}" uses the jar.`);
        await store.delete(params.id);
      },
    },
  };
}
