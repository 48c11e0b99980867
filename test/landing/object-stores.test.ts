import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openStorage } from '../../src/adapters/storage/index.ts';
import { useFolder } from '../batch/end-fixtures.ts';
import { storeStarters } from '../batch/storage-stores.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { zoneOn } from './fixtures.ts';
import { until } from '../support/until.ts';

const heddle = useHeddle({ kafka: false });
const dir = useFolder();

describe.concurrent('a zone on an object store', () => {
  it.for(['s3', 'azure-blob'] as const)(
    'loads what lands on %s, and removes only what it has read',
    async (type, test) => {
      const store = await storeStarters[type](join(dir, type));
      test.onTestFinished(() => store.stop());
      const system = store.system(unique('root'));
      const root = system.name;
      await heddle.api.call('systems.create', { body: system });
      const zone = await zoneOn(heddle, root);
      await zone.entity({ target: { system: root, path: 'out', fileName: 'rows.jsonl' } });

      await store.put(`${root}/landing/eu/a 1+.csv`, 'id\n1\n');
      await store.put(`${root}/landing/empty.txt`, '');
      const { rawPath } = await zone.untilAsset('eu/a 1+.csv');
      await zone.untilAsset('empty.txt', 'QUARANTINED');
      expect(String(await store.get(`${root}/${rawPath}`))).toBe('id\n1\n');
      expect(JSON.parse(String(await store.get(`${root}/out/rows.jsonl`)))).toEqual({ id: 1 });
      await until(async () => expect(await store.keys(`${root}/landing/`)).toEqual([]));
      await heddle.api.call('landing-zones.put', {
        params: zone,
        body: { ...(await zone.view()), disabled: true },
      });

      const storage = await openStorage(system, dir);
      test.onTestFinished(() => storage.close());
      await store.put(`${root}/b.csv`, 'one');
      const { version } = (await storage.stat('b.csv'))!;
      await store.put(`${root}/b.csv`, 'two');
      await storage.remove('b.csv', version);
      expect(String(await store.get(`${root}/b.csv`))).toBe('two');
    },
  );
});
