import type { TextConfig } from '../../jobs/index.ts';
import { commaList, type Direction } from '../config.ts';

/** Where a connector's rows go through Kafka. */
export interface Flow {
  connector: string;
  config: TextConfig;
  direction: Direction;
  topics: string[];
  /** A sink's consumer group. */
  group: string | null;
  deadLetterTopic: string | null;
}

/** Of Kafka's own transforms only Filter drops records. Any other maker's might. */
export function mayDropRecords(config: TextConfig): boolean {
  const types = commaList(config.transforms).map((alias) => config[`transforms.${alias}.type`] ?? '');
  return types.some((type) => !/^org\.apache\.kafka\.connect\.transforms\.(?!Filter$)/.test(type.trim()));
}
