import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { FLINK_VERSION, KAFKA, REGISTRY_2 } from '../../src/stack/bundles.ts';
import { run } from '../../src/stack/index.ts';
import { tool } from '../support/stack.ts';
import { COMPOSE_FILES, composeVariables, DOCKER_ADDRESSES } from './docker-stack.ts';

interface Service {
  image?: string;
  ports?: { host_ip: string; published: string; target: number }[];
}

/** Resolves the files as `docker compose config` does, which needs no Docker engine. */
async function services(files: string[], variables: object): Promise<Record<string, Service>> {
  const args = [...files.map((file) => `--file=${file}`), '--env-file=/dev/null', 'config', '--format=json'];
  const env = { PATH: process.env.PATH, ...variables };
  return JSON.parse(await run(await tool('docker-compose'), args, { env })).services;
}

test('every address that the tests use is published, under its own number and on loopback only', async () => {
  const resolved = await services(COMPOSE_FILES, composeVariables('/tmp/stack'));
  const ports = Object.values(resolved).flatMap((service) => service.ports ?? []);
  expect(ports.filter((port) => port.host_ip !== '127.0.0.1' || +port.published !== port.target)).toEqual([]);
  const used = JSON.stringify(DOCKER_ADDRESSES).match(/(?<=:)\d+/g) ?? [];
  expect(ports.map((port) => port.published).sort()).toEqual([...used, '8080'].sort());
});

test('the images have the versions of the native stack', async () => {
  const { kafka, registry, flink } = await services(['docker-compose.yml'], composeVariables('/tmp/stack'));
  const tagOf = (service?: Service) => service?.image?.split(':')[1];
  expect(tagOf(kafka)).toBe(KAFKA.libraries?.[0]?.split(':')[2]);
  expect(tagOf(registry)).toBe(REGISTRY_2.artifacts?.[0]?.split(':')[2]);
  expect(tagOf(flink)).toBe(`${FLINK_VERSION}-java17`);
  expect(await readFile('Dockerfile', 'utf8')).toContain(`FROM ${kafka?.image} AS connect`);
});

test('Heddle is not started without an admin token', async () => {
  await expect(services(['docker-compose.yml'], { HEDDLE_SECRET_KEY: '-' })).rejects.toThrow(
    /HEDDLE_ADMIN_TOKEN.*sign in with/,
  );
});
