import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { stack } from '../support/stack.ts';
import { openCluster } from './fixtures.ts';

it('waits for a silent broker once, and notices by itself when it answers again', async () => {
  let silent = true;
  const proxy = createServer((client) => {
    client.on('error', () => {});
    if (silent) return;
    const upstream = connect(Number(stack().kafkaBrokers[0]!.split(':')[1]), '127.0.0.1');
    client.pipe(upstream.on('error', () => {})).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const cluster = openCluster({ brokers: [`127.0.0.1:${(proxy.address() as AddressInfo).port}`] });
  onTestFinished(async () => {
    await cluster.close();
    proxy.close();
  });

  await expect(cluster.metadata([])).rejects.toThrow('does not answer');
  silent = false;
  await expect(Promise.race([cluster.metadata([]), nextTurn()])).rejects.toThrow('does not answer');
  await expect.poll(() => cluster.metadata([])).toMatchObject({ brokers: [{ id: 1 }] });
});
