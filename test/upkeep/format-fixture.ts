import { join } from 'node:path';

/** For each name, a backup (`.heddle`), and what its server answered to each path (`.json.gz`). They never change. */
export const FORMATS_DIR = join(import.meta.dirname, 'formats');
export const FIXTURE_KEY = 'the key of the stored formats';

export interface Recorded {
  date: string;
  secrets: string[];
  answers: Record<string, unknown>;
}
