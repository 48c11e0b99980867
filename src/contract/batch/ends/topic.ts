import { Text } from '../../fields.ts';

const topic = Text('The topic.', { minLength: 1, maxLength: 249 });

export const topicSourceFields = { topic };
export const topicTargetFields = { topic };
