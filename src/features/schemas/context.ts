import type { RegisteredSchema } from '../../adapters/registry/index.ts';
import type { Platform } from '../../platform/feature.ts';
import type { Datasets } from '../datasets/index.ts';
import type { Health } from '../health/index.ts';
import type { Systems } from '../systems/index.ts';
import { digestOf, latestOf } from './links.ts';
import type { Registries } from './registries.ts';
import type { KnownSubject, SubjectStore } from './store.ts';

export interface LiveTopic {
  topic: string;
  dataUpdateDate: Date | null;
}

/** The catalog's stored state. It is passed in, since the catalog itself reads schemas. */
export interface TopicFacts {
  liveTopics(system: string): Promise<LiveTopic[]>;
  groupsOf(system: string, topics: string[]): Promise<Map<string, string[]>>;
}

export interface Neighbours {
  systems: Systems;
  health: Health;
  datasets: Datasets;
  topics: TopicFacts;
}

export interface Context extends Neighbours {
  platform: Platform;
  store: SubjectStore;
  registries: Registries;
}

/** Stores what the registry just gave as a subject's latest version, or that it has none. Writes only a change. */
export async function remember(
  { store, platform }: Context,
  system: string,
  subject: string,
  { before, now }: { before: KnownSubject | null; now: RegisteredSchema | null },
): Promise<void> {
  if (!now) return before ? store.remove(system, subject) : undefined;
  const isSame = digestOf(now) === before?.latest?.digest;
  if (isSame && before.latest!.hasFields) return;
  await store.setLatest(system, subject, latestOf(now), isSame ? before.updateDate : platform.clock.now());
}
