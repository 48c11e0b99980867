import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '../../src/platform/package-files.ts';
import { addChannel, addRule, setSystem } from '../alerts/fixtures.ts';
import { useJobs } from '../jobs/fixtures.ts';
import { startHeddle, unique, type TestHeddle } from '../support/heddle.ts';
import { tool } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { monitoringFile, startPrometheus } from './prometheus.ts';

const SERIES_NAME = /\b(?:heddle|kafka|process)_\w+/g;

const read = (file: string) => readFileSync(file, 'utf8');
const rules = (
  parse(read(monitoringFile('rules.yml'))) as { groups: { rules: { alert: string; expr: string }[] }[] }
).groups.flatMap((group) => group.rules);
const dashboard = JSON.parse(read(monitoringFile('dashboard.json'))) as {
  panels: { title: string; targets?: { expr: string }[] }[];
  templating: { list: { type: string; query: string }[] };
};
const panels = dashboard.panels.flatMap(({ title, targets = [] }) =>
  targets.map(({ expr }) => ({ title, expr })),
);

function filled(expr: string, job: string): string {
  const values: Record<string, string> = {
    job,
    engine: '.*',
    system: '.*',
    __rate_interval: '5m',
    __range: '5m',
  };
  return expr.replace(/\$(\w+)/g, (text, name: string) => values[name] ?? text);
}

const jobs = useJobs();
const { kafka } = jobs;
const own = unique('metrics');
// A name that needs every escape of the text format.
const group = `${own} "é\\\n`;
const cleanUps: (() => Promise<unknown>)[] = [];
let heddle: TestHeddle;
let prometheus: Awaited<ReturnType<typeof startPrometheus>>;
let failed: string;

beforeAll(async () => {
  const settings = { HEDDLE_METRICS_TOPICS: own, HEDDLE_METRICS_GROUPS: own };
  const first = await startHeddle({ registry: true, connect: true, settings });
  cleanUps.push(() => first.stop());
  const second = await startHeddle({ settings: first.settings });
  cleanUps.push(() => second.stop({ keepData: true }));
  heddle = first;
  prometheus = await startPrometheus({ one: [first.url], two: [first.url, second.url] });
  cleanUps.push(() => prometheus.stop());

  await first.api.call('task-groups.create', { body: { name: 'staging' } });
  for (const status of ['SUCCEEDED', 'FAILED'] as const) {
    const name = `task-${status}`;
    await first.api.call('tasks.create', { body: { name, type: 'external', group: 'staging' } });
    const { auditTrailId } = await first.api.call('tasks.startStep', { params: { name } });
    const params = { name, auditTrailId: String(auditTrailId) };
    await first.api.call('tasks.endStep', { params, body: { status, rows: 100, rowsBad: 0 } });
  }

  const topic = await kafka.topic({ topic: kafka.name(own) });
  await kafka.write(topic, 10);
  await until(() => kafka.cluster.commitOffsets(group, [{ topic, partition: 0, offset: 3 }]));
  // The records are not JSON, so only a sink with dead letters survives them.
  const sink = async (deadLetters: boolean) =>
    (await first.api.call('jobs.create', { body: jobs.sink(topic, { jobConfig: { deadLetters } }) })).name;
  const working = await sink(true);
  failed = await sink(false);
  // A second system with the same topics and groups, and one that is down.
  await Promise.all([setSystem(first, 'twin', 'up'), setSystem(first, 'far', 'down')]);
  const channels = [await addChannel(first, 'http://127.0.0.1:1')];
  await addRule(first, { condition: { type: 'unreachable', names: ['far'] }, channels });

  await until(async () => {
    const { activeTargets } = await prometheus.api<{ activeTargets: object[] }>('targets');
    const healthy = { health: 'up', lastError: '' };
    expect(activeTargets).toMatchObject([healthy, healthy, healthy]);
  });
  for (const present of [
    `heddle_job_status{name="${failed}",status="FAILED"}`,
    `rate(heddle_job_rows_total{name="${working}"}[5m])`,
    `heddle_job_rows_per_second{name="${working}"}`,
    'heddle_consumergroup_lag_seconds{system="twin"}',
    'rate(heddle_topic_offsets_written_total{system="twin"}[5m])',
    'heddle_topic_size_bytes{system="twin"}',
    'heddle_topic_last_write_timestamp_seconds',
    'heddle_alert_channel_up',
    'increase(heddle_task_rows_total[1h])',
  ]) {
    const targets = `count(count by (job, instance) (${present})) == 3`;
    await until(async () => expect(await prometheus.query(targets), present).toHaveLength(1));
  }
});

afterAll(async () => {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
});

describe('/metrics', () => {
  it("passes promtool's check, but for the names that kafka_exporter chose", async () => {
    const { stderr } = spawnSync(await tool('promtool'), ['check', 'metrics'], {
      input: await heddle.metrics(),
      encoding: 'utf8',
    });
    expect(stderr.trim().split('\n')).toEqual([
      expect.stringMatching(/^kafka_consumergroup_current_offset_sum .*"_sum" suffix/),
      expect.stringMatching(/^kafka_consumergroup_lag_sum .*"_sum" suffix/),
    ]);
  });

  it('repeats no series, and leaves the labels job and instance to Prometheus', async () => {
    const series = (await heddle.metrics()).match(/^[^#\n].*(?= )/gm)!;
    expect(series).toHaveLength(new Set(series).size);
    expect(series.filter((line) => /[{,](job|instance)="/.test(line))).toEqual([]);
  });

  it('has exactly the series that docs/metrics.md lists', async () => {
    const served = (await heddle.metrics()).match(/(?<=^# TYPE )(heddle|kafka)_\w+/gm)!;
    const listed = read(packagePath('docs', 'metrics.md')).match(/(?<=^\| `)(heddle|kafka)_\w+/gm)!;
    expect(served.toSorted()).toEqual(listed.toSorted());
  });

  it("brings a group's name and lag to Prometheus unchanged, from each server", async () => {
    const lag = { metric: { consumergroup: group }, value: [expect.any(Number), '7'] };
    expect(await prometheus.query('kafka_consumergroup_lag_sum{job="two",system="default"}')).toMatchObject([
      lag,
      lag,
    ]);
  });
});

describe('the shipped rules', () => {
  it('pass their promtool tests, of which each has one', async () => {
    const file = monitoringFile('rules.test.yml');
    const { status, stdout, stderr } = spawnSync(await tool('promtool'), ['test', 'rules', file], {
      encoding: 'utf8',
    });
    expect(status, stdout + stderr).toBe(0);
    expect(rules.filter(({ alert }) => !read(file).includes(`alertname: ${alert}\n`))).toEqual([]);
  });

  it.each(rules)('$alert runs, on series and labels that exist', async ({ expr }) => {
    await prometheus.query(expr);
    const labels = [...expr.matchAll(/\b(?:by|on) \(([^)]*)\)/g)].flatMap(([, list]) => list!.split(', '));
    const found = await Promise.all(expr.match(SERIES_NAME)!.map((name) => prometheus.query(name)));
    expect(found.map((samples) => samples.length)).not.toContain(0);
    expect(found.flat().flatMap(({ metric }) => Object.keys(metric))).toEqual(expect.arrayContaining(labels));
  });

  it.each(['one', 'two'])(
    'raise one alert each for a failed job, a failed task and a dead cluster, with %s scraped',
    async (job) => {
      const raised = (labels: string) => () => prometheus.query(`ALERTS{job="${job}",${labels}}`);
      await expect
        .poll(raised(`name="${failed}"`))
        .toMatchObject([{ metric: { alertname: 'HeddleJobFailed' } }]);
      await expect
        .poll(raised('group="staging"'))
        .toMatchObject([{ metric: { alertname: 'HeddleTaskFailed', name: 'task-FAILED' } }]);
      await expect
        .poll(raised('name="far"'))
        .toMatchObject([{ metric: { alertname: 'HeddleSourceUnreachable' } }]);
    },
  );
});

describe('the dashboard', () => {
  it.each(panels)('has data for "$title"', async ({ expr }) => {
    for (const name of expr.match(SERIES_NAME)!) expect(await prometheus.query(name), name).not.toEqual([]);
    await expect.poll(() => prometheus.query(filled(expr, 'two'))).not.toEqual([]);
  });

  // Rates depend on when each target was scraped, and the panels about Heddle's process show each server.
  const levels = panels.filter(({ expr }) => !/rate\(|increase\(|process_|_seconds|_per_second/.test(expr));
  it.each(levels)('shows the same "$title" with two servers as with one', async ({ expr }) => {
    const shown = async (job: string) =>
      (await prometheus.query(filled(expr, job)))
        .map(({ metric, value }) => JSON.stringify([metric, value[1]]))
        .sort();
    await expect
      .poll(async () => {
        const [one, two] = await Promise.all([shown('one'), shown('two')]);
        return String(one) === String(two) || { one, two };
      })
      .toBe(true);
  });

  it('finds values for its variables', async () => {
    const queries = dashboard.templating.list.filter(({ type }) => type === 'query');
    const values = queries.map(({ query }) => {
      const [, series, label] = /^label_values\((.*), (\w+)\)$/.exec(query)!;
      return prometheus.api(`label/${label}/values`, { 'match[]': filled(series!, 'two') });
    });
    expect(await Promise.all(values)).toEqual([['one', 'two'], ['default'], ['default', 'twin']]);
  });
});
