import type { AuditEntry } from '../../contract/audit.ts';
import { csvLine } from '../../platform/csv.ts';
import type { Download } from '../../platform/http/handlers.ts';

const COLUMNS = [
  ...([
    'id',
    'date',
    'by',
    'via',
    'tokenId',
    'address',
    'action',
    'request',
    'kind',
    'name',
    'effect',
  ] as const),
  ...(['outcome', 'code', 'reason', 'count', 'parameters', 'changes'] as const),
];

async function* lines(entries: AsyncIterable<AuditEntry>, format: 'csv' | 'jsonl'): AsyncGenerator<string> {
  if (format === 'csv') yield `${COLUMNS.join()}\n`;
  for await (const entry of entries) {
    if (format === 'jsonl') yield `${JSON.stringify(entry)}\n`;
    else {
      const flat = {
        ...entry,
        parameters: JSON.stringify(entry.parameters),
        changes: JSON.stringify(entry.changes),
      };
      yield csvLine(COLUMNS.map((column) => flat[column]));
    }
  }
}

export function auditFile(entries: AsyncIterable<AuditEntry>, format: 'csv' | 'jsonl' = 'csv'): Download {
  const type = format === 'csv' ? 'text/csv' : 'application/x-ndjson';
  return { fileName: `audit.${format}`, type, content: lines(entries, format) };
}
