import type { Readable, Writable } from 'node:stream';
import type { Environment } from './files/values.ts';

export type OutputStream = Writable & { isTTY?: boolean; columns?: number };

/** What a command may use of its process. `process` itself is one. */
export interface Terminal {
  stdin: Readable & { isTTY?: boolean };
  stdout: OutputStream;
  stderr: OutputStream;
  env: Environment;
}
