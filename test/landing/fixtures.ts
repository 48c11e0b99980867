import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import type { AssetStatus } from '../../src/contract/landing/asset.ts';
import type { EntitySpec } from '../../src/contract/landing/entity.ts';
import type { ZoneSpec } from '../../src/contract/landing/zone.ts';
import { folderSystem } from '../batch/fixtures.ts';
import { unique, type TestHeddle } from '../support/heddle.ts';
import { until } from '../support/until.ts';

type Api = Pick<TestHeddle, 'api'>;

/** A zone that takes a file as soon as it sees it, unless `spec` says otherwise. */
export async function zoneOn({ api }: Api, system: string, spec: Partial<ZoneSpec> = {}) {
  const body = { name: unique('zone'), system, basePath: 'landing/', stableSeconds: 0, ...spec };
  const { name } = await api.call('landing-zones.create', { body });
  const assets = async () =>
    (await api.call('assets.list', { query: { landingZone: name, sort: 'createDate' } })).items;
  return {
    name,
    assets,
    view: () => api.call('landing-zones.get', { params: { name } }),
    entity: (entity: Pick<EntitySpec, 'target'> & Partial<EntitySpec>) =>
      api.call('entities.create', {
        body: { name: unique('entity'), landingZone: name, pattern: '.*\\.csv', format: 'csv', ...entity },
      }),
    /** Waits until the latest asset of this path has the status. */
    untilAsset: (path: string, status: AssetStatus = 'LOADED') =>
      until(async () => {
        const asset = (await assets()).findLast((one) => one.path === path);
        expect(asset?.status, asset?.reason ?? path).toBe(status);
        return asset!;
      }),
  };
}

/** A zone on a folder of its own. */
export async function folderZone(heddle: Api, spec: Partial<ZoneSpec> = {}) {
  const { name: system, root } = await folderSystem(heddle);
  const zone = await zoneOn(heddle, system, spec);
  const landed = (path: string) => join(root, spec.basePath ?? 'landing', path);
  return {
    ...zone,
    system,
    root,
    landed,
    drop(path: string, content: string | Buffer) {
      mkdirSync(dirname(landed(path)), { recursive: true });
      writeFileSync(landed(path), content);
    },
    untilGone: (path: string) => until(() => expect(existsSync(landed(path))).toBe(false)),
  };
}

export const tableName = () => unique('t').replace('-', '_');
