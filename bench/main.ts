import { benchDataflows } from './dataflows.ts';
import { benchJobs } from './jobs.ts';
import { benchLanding } from './landing.ts';
import { benchLineage } from './lineage.ts';
import { benchLoads } from './loads.ts';
import { benchPipelines } from './pipelines.ts';
import { benchTakeover } from './takeover.ts';
import { benchTicks } from './ticks.ts';
import { benchTopics } from './topics.ts';
import { benchTransforms } from './transforms.ts';

const BENCHMARKS: Record<string, (size?: string) => Promise<void>> = {
  dataflows: () => benchDataflows(),
  jobs: benchJobs,
  landing: benchLanding,
  lineage: benchLineage,
  loads: benchLoads,
  pipelines: benchPipelines,
  takeover: benchTakeover,
  ticks: benchTicks,
  topics: () => benchTopics(),
  transforms: benchTransforms,
};

/** Each is a name, and for a benchmark that takes one a size after a colon. */
const chosen = (process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)).map((choice) =>
  choice.split(':'),
);
if (chosen.some(([name]) => !Object.hasOwn(BENCHMARKS, name!))) {
  console.error(
    `Usage: npm run bench -- [${Object.keys(BENCHMARKS).join('] [').replace('landing', 'landing[:FILES]').replace('loads', 'loads[:ROWS]')}]`,
  );
  process.exit(2);
}
for (const [name, size] of chosen) await BENCHMARKS[name!]!(size);
