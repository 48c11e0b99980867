import { mkdir, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { S3 } from '@aws-sdk/client-s3';
import { ContainerClient, StorageSharedKeyCredential } from '@azure/storage-blob';
import { findOrFetch, freePort, launch } from '../../src/stack/index.ts';

const HOST = '127.0.0.1';
const SEAWEEDFS = { program: 'weed', package: 'seaweedfs=4.18', install: 'install SeaweedFS' };
const PARTS = ['master', 'volume', 'filer', 's3'];

const works = (request: Promise<unknown>) =>
  request.then(
    () => true,
    () => false,
  );

/**
 * SeaweedFS with one bucket. Every listener is on loopback, and its telemetry is off. This version holds up writes until
 * 15 s after its start, so do other work first.
 */
export async function startS3(dir: string) {
  await mkdir(dir, { recursive: true });
  const credentials = { accessKeyId: 'heddle-tests', secretAccessKey: 'only-for-the-tests' };
  const identity = {
    name: 'tests',
    credentials: [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }],
    actions: ['Admin', 'Read', 'Write', 'List'],
  };
  await writeFile(join(dir, 's3.json'), JSON.stringify({ identities: [identity] }));
  const listeners = PARTS.flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const ports = new Set<number>();
  while (ports.size < listeners.length) ports.add(await freePort());
  const portOf = Object.fromEntries([...ports].map((port, index) => [listeners[index]!, port]));
  const settings = {
    ...portOf,
    dir: '.',
    ip: HOST,
    'ip.bind': HOST,
    'master.telemetry': false,
    'master.peers': 'none',
    'master.volumeSizeLimitMB': 1024,
    'volume.max': 30,
    'volume.minFreeSpace': '100MiB',
    'filer.localSocket': 'filer.sock',
    s3: true,
    's3.config': 's3.json',
    's3.iam': false,
    's3.localSocket': 's3.sock',
    's3.port.iceberg': 0,
  };
  const config = { bucket: 'lake', endpoint: `http://${HOST}:${portOf['s3.port']}`, ...credentials };
  const client = new S3({
    region: 'us-east-1',
    endpoint: config.endpoint,
    credentials,
    forcePathStyle: true,
    maxAttempts: 1,
  });
  const ready = () => works(client.createBucket({ Bucket: config.bucket }));
  const args = ['server', ...Object.entries(settings).map(([name, value]) => `-${name}=${value}`)];
  const server = await launch(
    { name: 'SeaweedFS', program: await findOrFetch(SEAWEEDFS), args, dir, ready },
    {},
    {},
  );
  // It takes long to stop by itself, and has sockets in /tmp that no setting moves.
  const stop = async () => {
    await server.kill();
    for (const part of PARTS)
      await rm(`/tmp/seaweedfs-${part}-grpc-${portOf[`${part}.port.grpc`]}.sock`, { force: true });
  };
  return { config, client, stop };
}

/** Azurite's blob service, in memory, with one container. */
export async function startAzurite(dir: string) {
  await mkdir(dir, { recursive: true });
  const [account, accountKey] = ['heddletests', btoa('only for the tests')];
  const port = await freePort();
  const config = { account, accountKey, container: 'lake', endpoint: `http://${HOST}:${port}/${account}` };
  const client = new ContainerClient(
    `${config.endpoint}/${config.container}`,
    new StorageSharedKeyCredential(account, accountKey),
    { retryOptions: { maxTries: 1 } },
  );
  const args = [
    createRequire(import.meta.url).resolve('azurite/dist/src/blob/main.js'),
    '--blobHost',
    HOST,
    '--blobPort',
    String(port),
    '--disableTelemetry',
    '--skipApiVersionCheck',
    '--inMemoryPersistence',
    '--silent',
  ];
  const env = { AZURITE_ACCOUNTS: `${account}:${accountKey}` };
  const ready = () => works(client.createIfNotExists());
  return launch(
    { name: 'Azurite', program: process.execPath, args, dir, env, ready },
    { config, client },
    {},
  );
}
