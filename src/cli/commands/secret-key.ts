import type { Command } from 'commander';
import type { KeyStatus } from '../../contract/upkeep.ts';
import { table } from '../output/table.ts';
import type { Session } from '../session.ts';

const MEANINGS: Record<KeyStatus['state'], string> = {
  settled: 'Any change is done: no other key is needed.',
  waiting: 'The change waits until every process below has the same key.',
  resealing: 'Older values are being sealed anew. Keep the old key.',
};

export function registerSecretKey(program: Command, session: Session): void {
  program
    .command('secret-key')
    .description('Say how far a change of the secret key has got')
    .action(async () => {
      const status = await session.call('upkeep.secretKey');
      session.print.result(status, [
        `Secrets are sealed with the key ${status.key}. ${MEANINGS[status.state]}`,
        ...table(status.processes, { PROCESS: ({ name }) => name, KEY: ({ key }) => key }),
      ]);
    });
}
