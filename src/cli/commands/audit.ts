import type { Command } from 'commander';
import { auditOperations } from '../../contract/audit.ts';
import { schemaFlags } from '../flags/from-schema.ts';
import type { Session } from '../session.ts';
import { refuseTerminal, rowFormatOf, writeDownload } from '../transfer.ts';

export function registerAudit(program: Command, session: Session): void {
  const command = program
    .command('audit')
    .description('Export the audit trail; `get audit` searches it')
    .command('export')
    .description('Write the entries that match to a file, oldest first')
    .requiredOption(
      '-f, --file <path>',
      'Where to write; - is standard output. A .jsonl file sets the format.',
    );
  const filters = schemaFlags(command, auditOperations['audit.export'].query);
  command.action(async ({ file }: { file: string }) => {
    refuseTerminal(session, file, 'Audit entries');
    const { format = rowFormatOf(file), ...filter } = filters();
    const answer = await session.download('audit.export', { query: { ...filter, format } });
    await writeDownload(session, answer, file, { format });
  });
}
