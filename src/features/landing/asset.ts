import { posix } from 'node:path';
import { joinKeys } from '../../adapters/storage/index.ts';
import type { ArrivedFile } from '../../contract/batch/arrival.ts';
import type { Asset } from '../../contract/landing/asset.ts';

export interface AssetRecord extends Omit<Asset, 'date' | 'createDate' | 'endDate'> {
  /** Every change names the one that it follows. */
  version: number;
  date: Date;
  createDate: Date;
  endDate: Date | null;
  /** The zone's when it landed. */
  base: string;
  /** The queue that it waits in. */
  lane: string;
  /** The storage's version of the landing file, until that is removed. */
  landing: string | null;
}

export const landingKey = ({ base, path }: Pick<AssetRecord, 'base' | 'path'>): string =>
  joinKeys(base, path);

export function arrivedFile(asset: AssetRecord): ArrivedFile {
  const { dir: folderPath, base: fileName } = posix.parse(landingKey(asset));
  return {
    assetId: asset.id,
    system: asset.system,
    folderPath,
    fileName,
    rawFolder: posix.dirname(asset.rawPath),
  };
}

export function assetView({
  version,
  base,
  lane,
  landing,
  date,
  createDate,
  endDate,
  ...fields
}: AssetRecord): Asset {
  return {
    ...fields,
    date: date.toISOString(),
    createDate: createDate.toISOString(),
    endDate: endDate?.toISOString() ?? null,
  };
}
