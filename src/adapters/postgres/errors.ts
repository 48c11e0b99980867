import type { DatabaseError } from 'pg';
import { HeddleError } from '../../platform/errors.ts';
import type { Verdict } from '../sql/protocol.ts';

/** Connections, deadlocks and serialization, resources, locks and objects in use, shutdowns and time-outs, the system. */
const PASSING = /^(08|40|53|55P03|55006|57|58|25P0[34]|XX)/;

const HINTS: Record<string, string> = {
  '28P01': "Check the system's user and password.",
  '28000': 'Check the user, and that pg_hba.conf admits it from this machine. If it demands TLS, set `tls`.',
  '3D000': "Check the system's database. Its name is case-sensitive.",
  '25006': 'A source may only read, and a target cannot be a standby.',
  '42501': "Grant the right to the system's user.",
};

function fromServer(error: unknown): error is DatabaseError & { code: string } {
  return error instanceof Error && 'severity' in error && 'code' in error;
}

export function judge(error: unknown): Verdict | undefined {
  if (!fromServer(error)) return undefined;
  const { code, message, detail, where, hint } = error;
  return {
    lasting: !PASSING.test(code),
    message: [message, detail, where].filter(Boolean).join('; '),
    hint: hint ?? HINTS[code],
  };
}

/** Whether a statement failed only because it was in a transaction, as VACUUM and a CALL that commits do. */
export function refusesTransactions(error: unknown): boolean {
  const cause = error instanceof HeddleError && error.cause;
  return fromServer(cause) && ['25001', '2D000'].includes(cause.code);
}
