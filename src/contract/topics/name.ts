/** What Kafka takes as the name of a topic. */
export const topicName = { pattern: '^[a-zA-Z0-9._-]+$', maxLength: 249 };
