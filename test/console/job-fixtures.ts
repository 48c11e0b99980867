import type { Job, JobSpec, JobStatus } from '../../src/contract/jobs/job.ts';
import { untilJob, useJobs } from '../jobs/fixtures.ts';
import { useBrowser } from '../support/browser.ts';
import type { TestHeddle } from '../support/heddle.ts';

type SinkOptions = Partial<JobSpec> & { values?: string[]; status?: JobStatus };

/** Real jobs on the shared worker, and a browser to look at them with. */
export function useJobPages(heddle: TestHeddle) {
  const fixtures = useJobs();
  const open = useBrowser();
  const reaches = (name: string, expected: Partial<Job>) => untilJob(heddle.api, name, expected);

  /** A file sink that has come to `status` on a topic of its own, which holds `values`. */
  async function sink({ values = [], status = 'RUNNING', ...spec }: SinkOptions = {}) {
    const topic = await fixtures.kafka.topic();
    if (values.length > 0) await fixtures.produce(topic, values);
    const { name, connectorConfig } = fixtures.sink(topic, { name: fixtures.name(spec.name) });
    const body = { ...spec, name, connectorConfig: { ...connectorConfig, ...spec.connectorConfig } };
    await heddle.api.call('jobs.create', { body });
    return { ...(await reaches(name, { status, settled: true })), topic };
  }

  return {
    fixtures,
    sink,
    reaches,
    read: (name: string) => heddle.api.call('jobs.get', { params: { name } }),
    open: (path: string, options?: Parameters<typeof open>[1]) => open(heddle.url + path, options),
    openJob: (name: string, rest = '') => open(`${heddle.url}/jobs/${encodeURIComponent(name)}${rest}`),
  };
}
