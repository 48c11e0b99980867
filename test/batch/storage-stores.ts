import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { StorageSystem } from '../../src/adapters/storage/index.ts';
import { startAzurite, startS3 } from '../stack/object-stores.ts';

/** A store, as its own client sees it. Keys start with a root. */
export interface Store {
  /** `endpoint` leads to an object store through a proxy. */
  system(root: string, endpoint?: string): StorageSystem;
  endpoint?: string;
  put(key: string, content: string | Buffer): Promise<unknown>;
  get(key: string): Promise<Buffer>;
  remove(key: string): Promise<unknown>;
  keys(prefix: string): Promise<string[]>;
  /** Uploads that were begun and neither completed nor aborted. */
  unfinished(prefix: string): Promise<string[]>;
  stop(): Promise<void>;
}

async function files(dir: string): Promise<Store> {
  return {
    system: (root) => ({ name: root, type: 'files', config: { root: join(dir, root) } }),
    async put(key, content) {
      await mkdir(dirname(join(dir, key)), { recursive: true });
      await writeFile(join(dir, key), content);
    },
    get: (key) => readFile(join(dir, key)),
    remove: (key) => rm(join(dir, key)),
    async keys(prefix) {
      if (!existsSync(join(dir, prefix))) return [];
      const entries = await readdir(join(dir, prefix), { recursive: true, withFileTypes: true });
      return entries
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => relative(dir, join(parentPath, name)));
    },
    unfinished: async () => [],
    stop: async () => {},
  };
}

async function s3(dir: string): Promise<Store> {
  const { config, client, stop } = await startS3(dir);
  const Bucket = config.bucket;
  return {
    system: (root, endpoint = config.endpoint) => ({
      name: root,
      type: 's3',
      config: { ...config, root, endpoint },
    }),
    endpoint: config.endpoint,
    put: (Key, Body) => client.putObject({ Bucket, Key, Body }),
    get: async (Key) =>
      Buffer.from(await (await client.getObject({ Bucket, Key })).Body!.transformToByteArray()),
    remove: (Key) => client.deleteObject({ Bucket, Key }),
    keys: async (Prefix) =>
      ((await client.listObjectsV2({ Bucket, Prefix })).Contents ?? []).map(({ Key }) => Key!),
    unfinished: async (Prefix) =>
      ((await client.listMultipartUploads({ Bucket, Prefix })).Uploads ?? []).map(({ Key }) => Key!),
    stop,
  };
}

async function azure(dir: string): Promise<Store> {
  const server = await startAzurite(dir);
  const { config, client } = server;
  const list = async (prefix: string, includeUncommitedBlobs = false) => {
    const names: string[] = [];
    for await (const { name } of client.listBlobsFlat({ prefix, includeUncommitedBlobs })) names.push(name);
    return names;
  };
  return {
    system: (root, endpoint = config.endpoint) => ({
      name: root,
      type: 'azure-blob',
      config: { ...config, root, endpoint },
    }),
    endpoint: config.endpoint,
    put: (key, content) => client.getBlockBlobClient(key).uploadData(Buffer.from(content)),
    get: async (key) => buffer((await client.getBlobClient(key).download()).readableStreamBody!),
    remove: (key) => client.deleteBlob(key),
    keys: (prefix) => list(prefix),
    async unfinished(prefix) {
      const whole = await list(prefix);
      return (await list(prefix, true)).filter((name) => !whole.includes(name));
    },
    stop: () => server.kill(),
  };
}

/** S3 comes last, since its server is slow to take writes. */
export const storeStarters = { files, 'azure-blob': azure, s3 };

/** Passes requests to a store unchanged, so that their signatures hold. One that writes first waits for `gate`. */
export async function startGatedProxy(endpoint: string, gate: () => Promise<void>) {
  const { port, pathname } = new URL(endpoint);
  const server = createServer((incoming, response) => {
    const { method = '', url: path, headers } = incoming;
    const relay = async () => {
      const body = await buffer(incoming);
      if (!['GET', 'HEAD'].includes(method)) await gate();
      const { expect: _, ...sent } = headers;
      request({ host: '127.0.0.1', port, method, path, headers: sent }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      )
        .on('error', () => response.destroy())
        .end(body);
    };
    relay().catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}${pathname.replace(/\/$/, '')}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
