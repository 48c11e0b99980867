import { basename, posix } from 'node:path';
import type { Command } from 'commander';
import { assetOperations, MAX_UPLOAD_MB, type Asset } from '../../contract/landing/asset.ts';
import { CliError } from '../failure.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import { wholePage } from '../listings/listing.ts';
import { oneByOne } from '../one-by-one.ts';
import { did } from '../output/printer.ts';
import { counted } from '../output/values.ts';
import type { Session } from '../session.ts';
import { readUpload, refuseTerminal, writeDownload } from '../transfer.ts';

export function registerAsset(program: Command, session: Session): void {
  const parent = program
    .command('asset')
    .description('Upload files to a landing zone, and work on its quarantine');
  const report = (line: (asset: Asset) => string) => (done: Asset[]) =>
    session.print.result(
      wholePage(done),
      done.map((asset) => did(`${line(asset)} (asset ${asset.id})`)),
    );

  parent
    .command('upload')
    .description(`Upload files of at most ${MAX_UPLOAD_MB} MB each`)
    .argument('<landing-zone>')
    .argument('<file...>')
    .option('--folder <path>', 'Where they land, below the base path.', '')
    .action((landingZone: string, files: string[], { folder }: { folder: string }) => {
      const upload = async (file: string): Promise<Asset> => {
        const query = { landingZone, path: posix.join(folder, basename(file)) };
        const body = await readUpload(file, MAX_UPLOAD_MB, "Put it in the zone's folder instead.");
        return session.call('assets.upload', { query, body });
      };
      const line = ({ path, status }: Asset): string =>
        status === 'LOADED' ? `skipped ${path}, which is loaded already` : `uploaded ${path}`;
      return oneByOne(files, upload, 'uploaded', report(line));
    });

  const retry = parent
    .command('retry')
    .description('Retry files in quarantine: by id, or all of a zone or an entity')
    .argument('[asset...]');
  const filters = schemaFlags(retry, assetOperations['assets.retryAll'].body);
  retry.action(async (ids: string[]) => {
    const body = filters();
    if (ids.length > 0 === Object.keys(body).length > 0)
      throw new CliError('invalid', 'Give either ids, or --landing-zone or --entity.');
    const one = (id: string): Promise<Asset> => session.call('assets.retry', { params: { id } });
    if (ids.length > 0)
      return oneByOne(
        ids,
        one,
        'retried',
        report(({ path }) => `retried ${path}`),
      );
    const result = await session.call('assets.retryAll', { body });
    session.print.result(result, [did(`retried ${counted(result.retried, 'file')}`)]);
  });

  parent
    .command('discard')
    .description('Delete files in quarantine, with their raw copies')
    .argument('<asset...>')
    .action((ids: string[]) => {
      const discard = async (id: string): Promise<Asset> => {
        const asset = await session.call('assets.get', { params: { id } });
        await session.call('assets.delete', { params: { id } });
        return asset;
      };
      return oneByOne(
        ids,
        discard,
        'discarded',
        report(({ path }) => `discarded ${path}`),
      );
    });

  parent
    .command('download')
    .description("Write an asset's raw copy to a file")
    .argument('<asset>')
    .requiredOption('-f, --file <path>', 'Where to write; - is standard output.')
    .action(async (id: string, { file }: { file: string }) => {
      refuseTerminal(session, file, 'Files');
      const answer = await session.download('assets.download', { params: { id } });
      await writeDownload(session, answer, file, { asset: id });
    });
}
