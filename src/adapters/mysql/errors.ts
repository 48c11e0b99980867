import type { Verdict } from '../sql/protocol.ts';

const PASSING = new Set([
  'ER_LOCK_DEADLOCK',
  'ER_LOCK_WAIT_TIMEOUT',
  'ER_LOCK_NOWAIT',
  'ER_USER_LOCK_DEADLOCK',
  'ER_TABLE_DEF_CHANGED',
  'ER_QUERY_INTERRUPTED',
  'ER_QUERY_TIMEOUT',
  'ER_CLIENT_INTERACTION_TIMEOUT',
  'ER_SESSION_WAS_KILLED',
  'ER_CON_COUNT_ERROR',
  'ER_TOO_MANY_USER_CONNECTIONS',
  'ER_USER_LIMIT_REACHED',
  'ER_OUTOFMEMORY',
  'ER_OUT_OF_RESOURCES',
  'ER_DISK_FULL',
  'ER_RECORD_FILE_FULL',
  'ER_GET_ERRNO',
  // A server that is read-only, as during a failover.
  'ER_OPTION_PREVENTS_STATEMENT',
]);

const GRANT = "Grant the right to the system's user.";
const HINTS: Record<string, string> = {
  ER_ACCESS_DENIED_ERROR: "Check the system's user and password, and whether the account demands `tls`.",
  ER_BAD_DB_ERROR: "Check the database's name. It may be case-sensitive.",
  ER_DBACCESS_DENIED_ERROR: "Check the database's name, and the rights of the system's user in it.",
  ER_TABLEACCESS_DENIED_ERROR: GRANT,
  ER_COLUMNACCESS_DENIED_ERROR: GRANT,
  ER_SECURE_TRANSPORT_REQUIRED: 'Set `tls`.',
  ER_CANT_EXECUTE_IN_READ_ONLY_TRANSACTION: 'A source may only read.',
  ER_NET_PACKET_TOO_LARGE: "Raise the server's max_allowed_packet.",
};

export function judge(error: unknown): Verdict | undefined {
  const { code = '', sqlState, sqlMessage } = error as Partial<Record<string, string>>;
  if (code === 'PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED') {
    const hint = 'Set `tls` or, on a network that you trust, `allowPublicKeyRetrieval`.';
    return { lasting: true, message: 'the password cannot be sent safely without TLS', hint };
  }
  if (!sqlMessage) return undefined;
  const passing = PASSING.has(code) || (sqlState === '08S01' && !(code in HINTS));
  return { lasting: !passing, message: sqlMessage, hint: HINTS[code] };
}
