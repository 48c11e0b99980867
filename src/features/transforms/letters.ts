import { readDeadLetter } from '../../adapters/connect/index.ts';
import type { TransformPreview } from '../../contract/transforms.ts';

/** A dead letter as the runner writes it in JSON, where bytes are in base64. */
export interface Letter {
  k: string | null;
  v: string | null;
  headers: { name: string; content: string | null }[];
}

/** Where its record came from, and what is wrong with it. */
export function faultOf({ headers }: Letter): TransformPreview['bad'][number] {
  const decoded = headers.map(({ name, content }) => ({
    key: name,
    value: Buffer.from(content ?? '', 'base64'),
  }));
  const { origin, message } = readDeadLetter({ headers: decoded });
  return { ...origin!, reason: message! };
}
