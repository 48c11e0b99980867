import type { Static } from 'typebox';
import { Count, Items, Nullable, Shape, Text, Time, Whole } from '../fields.ts';

const Broker = Shape({
  id: Whole('Its node id.'),
  host: Text('The host that it advertises.'),
  port: Whole('The port that it advertises.'),
  rack: Nullable(Text('Its rack.')),
});

export const Cluster = Shape({
  system: Text('The Kafka system.'),
  clusterId: Nullable(Text("Kafka's id of the cluster.")),
  brokers: Items(Broker, 'The live brokers.'),
  topics: Count('How many topics it has, the internal ones included.'),
  partitions: Count('How many partitions they have.'),
  underReplicatedPartitions: Count('Partitions with a replica out of sync.'),
  offlinePartitions: Count('Partitions without a leader.'),
  groups: Count('How many consumer groups it has.'),
  observedDate: Nullable(Time('When the cluster was last read; null if it never was.')),
});
export type Cluster = Static<typeof Cluster>;
