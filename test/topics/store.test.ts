import { expect, test } from 'vitest';
import { CatalogStore } from '../../src/features/catalog/store.ts';
import { scratchDatabase } from '../support/heddle.ts';

test("a cluster's first sweep is stored though a request arrives at the same moment, and a stale one is not", async () => {
  const store = new CatalogStore(scratchDatabase());
  const nothing = { topics: [], groups: [] };
  const first = { ...(await store.cluster('any')), sweep: 1, observedAt: 1 };
  for (let round = 0; round < 300; round++) {
    const system = `system-${round}`;
    await Promise.all([
      store.publish(system, first, nothing),
      store.request(system, { id: 'a', topic: null }),
    ]);
    expect(await store.cluster(system)).toMatchObject({ sweep: 1, requests: [{ id: 'a' }] });
  }
  await expect(store.publish('system-0', first, nothing)).rejects.toThrow(/duplicate key/);
});
