import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderZone } from '../landing/fixtures.ts';
import { useHeddle } from '../support/heddle.ts';
import { commandFor, folderWith } from './heddle-command.ts';

const server = useHeddle({ kafka: false });
const heddle = commandFor(server);

test('files are uploaded, listed with their reasons, downloaded, retried and discarded', async () => {
  const [zone, folder] = [await folderZone(server), folderWith({ 'a.txt': 'one' })];
  const { stdout } = await heddle(`asset upload ${zone.name} ${join(folder, 'a.txt')} --folder eu`);
  const { id } = await zone.untilAsset('eu/a.txt', 'QUARANTINED');
  expect(stdout).toContain(`eu/a.txt (asset ${id})`);
  expect((await heddle('get assets --status quarantined')).stdout).toContain(
    "It matches no entity's pattern.",
  );
  expect((await heddle('get landing-zones')).stdout).toMatch(
    new RegExp(`${zone.name} +${zone.system} +landing/`),
  );
  expect((await heddle('get triggers')).stdout).toContain(`file-created-${zone.name}`);

  await heddle.json(`asset download ${id} -f ${join(folder, 'copy')}`);
  expect(readFileSync(join(folder, 'copy'), 'utf8')).toBe('one');
  expect(await heddle('asset retry')).toMatchObject({ code: 2 });
  expect(await heddle.json(`asset retry --landing-zone ${zone.name}`)).toEqual({ retried: 1 });
  await zone.untilAsset('eu/a.txt', 'QUARANTINED');
  await heddle.json(`asset discard ${id}`);
  expect(await zone.assets()).toEqual([]);
});
