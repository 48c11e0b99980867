import { afterAll, describe } from 'vitest';
import { startRegistry } from '../../src/stack/index.ts';
import { useTopics } from '../records/topics.ts';
import { useHeddle } from '../support/heddle.ts';
import { scratchDir } from '../support/stack.ts';
import { behavesOnARegistry } from './registry-behaviour.ts';

const registry = await startRegistry({ dir: scratchDir(), version: 3 });
afterAll(() => registry.stop());

describe('on Apicurio 3', () => {
  behavesOnARegistry(useHeddle({ settings: { HEDDLE_REGISTRY_URL: registry.url } }), useTopics());
});
