import type { Commit, GroupDocument, TopicDocument } from './documents.ts';
import { label, labelText } from './exposition.ts';

/** The texts for each of the partitions, and last the one for all of them. */
function textsOf(partitions: number[], before: string[], system: string, topic: string): string[] {
  const after = `${label('system', system)},${label('topic', topic)}`;
  return partitions
    .map((at) => labelText(...before, `partition="${at}"`, after))
    .concat(labelText(...before, after));
}

/** The label texts of a cluster's series. They live as long as their documents, since making them was a third of a scrape. */
export class SeriesLabels {
  readonly #topics = new WeakMap<TopicDocument, string[]>();
  readonly #groups = new WeakMap<GroupDocument, Map<string, string[]>>();

  /** One for each partition, and last the topic's own. */
  ofTopic(system: string, document: TopicDocument): string[] {
    let texts = this.#topics.get(document);
    if (!texts)
      this.#topics.set(
        document,
        (texts = textsOf([...document.partitions.keys()], [], system, document.topic)),
      );
    return texts;
  }

  /** One for each of the group's commits on the topic, and last the one for their sum. */
  ofCommits(system: string, document: GroupDocument, topic: string, commits: Commit[]): string[] {
    let byTopic = this.#groups.get(document);
    if (!byTopic) this.#groups.set(document, (byTopic = new Map<string, string[]>()));
    let texts = byTopic.get(topic);
    if (!texts) {
      const partitions = commits.map(({ partition }) => partition);
      byTopic.set(
        topic,
        (texts = textsOf(partitions, [label('consumergroup', document.group)], system, topic)),
      );
    }
    return texts;
  }
}
