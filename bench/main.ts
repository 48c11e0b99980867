import { benchDataflows } from './dataflows.ts';
import { benchJobs } from './jobs.ts';
import { benchTicks } from './ticks.ts';
import { benchTopics } from './topics.ts';
import { benchTransforms } from './transforms.ts';

const BENCHMARKS: Record<string, () => Promise<void>> = {
  dataflows: benchDataflows,
  jobs: benchJobs,
  ticks: benchTicks,
  topics: benchTopics,
  transforms: benchTransforms,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (chosen.some((name) => !Object.hasOwn(BENCHMARKS, name))) {
  console.error(`Usage: npm run bench -- [${Object.keys(BENCHMARKS).join('] [')}]`);
  process.exit(2);
}
for (const name of chosen) await BENCHMARKS[name]!();
