// Fills the cache with the jars of the local stack, ahead of its first start.
import { fetchBundles } from '../src/stack/local-stack.ts';

await fetchBundles({});
