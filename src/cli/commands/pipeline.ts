import type { Command } from 'commander';
import type { Session } from '../session.ts';
import { registerCheck, registerVerify } from './pipeline-checks.ts';
import { registerRejectedRows } from './pipeline-rejected.ts';
import { registerTables } from './pipeline-tables.ts';

export function registerPipeline(program: Command, session: Session): void {
  const parent = program
    .command('pipeline')
    .description('Check, watch and operate the pipelines that sync tables');
  for (const register of [registerCheck, registerTables, registerRejectedRows, registerVerify])
    register(parent, session);
}
