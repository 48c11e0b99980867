import type { RawRecord, TopicPartition } from '../../adapters/kafka/index.ts';
import type { BadRow } from '../../contract/batch/execution.ts';
import { textOf, withoutConnectSecrets } from '../records/index.ts';

const MAX_SHOWN = 64 * 1024;

/** A record as a bad row shows it. A value that is not text is in base64. */
export function shownRecord(
  { topic, partition }: TopicPartition,
  { offset, key, value }: Pick<RawRecord, 'offset' | 'key' | 'value'>,
): Pick<BadRow, 'file' | 'line' | 'text'> {
  const bytes = withoutConnectSecrets(key, value) ?? Buffer.alloc(0);
  const text = textOf(bytes)?.slice(0, MAX_SHOWN) ?? bytes.toString('base64', 0, MAX_SHOWN);
  return { file: `${topic}, partition ${partition}`, line: offset, text };
}
