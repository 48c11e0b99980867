import { describe, expect, onTestFinished, test } from 'vitest';
import { operations } from '../../src/contract/operations.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { useHeddle } from '../support/heddle.ts';
import { startHttpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { button, cells, confirm, textbox } from './page-helpers.ts';

const open = useBrowser();
const kafka = useKafka();

describe('with an admin token', () => {
  const token = 'the-admin-token-of-the-console-tests';
  const heddle = useHeddle({ kafka: false, settings: { HEDDLE_ADMIN_TOKEN: token } });

  test('the console asks for it, refuses a wrong one, and then shows the page that was asked for', async () => {
    const page = await open(`${heddle.url}/connections`);
    await page.getByLabel('Token').fill('wrong');
    await page.keyboard.press('Enter');
    await page.getByText('The server refused this token.').waitFor();
    expect(await accessibilityViolations(page)).toEqual([]);
    await page.getByLabel('Token').fill(token);
    await page.keyboard.press('Enter');
    await page.getByText('No systems yet').waitFor();
    await page.reload();
    await button(page, 'Signed in as admin').click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await page.reload();
    await page.getByLabel('Token').waitFor();
  });

  test('a grant is made in its form, and its user is offered only what it allows', async () => {
    const signedIn = async (address: string, secret: string) => {
      const page = await open(`${heddle.url}${address}`, { viewport: { width: 1024, height: 600 } });
      await page.getByLabel('Token').fill(secret);
      await page.keyboard.press('Enter');
      return page;
    };
    const page = await signedIn('/access', token);
    await button(page, 'New grant').click();
    expect((await page.getByRole('link', { name: 'Access', exact: true }).boundingBox())!.y).toBeLessThan(
      520,
    );
    await textbox(page, 'Name').fill('readers');
    for (const [label, value] of Object.entries({ Namespaces: 'sales', Users: 'service:report' })) {
      await page.getByRole('dialog').getByLabel(label).first().fill(value);
      await page.keyboard.press('Enter');
    }
    await confirm(page, 'Create');

    await heddle.api.call('tasks.create', { body: { name: 'flow', type: 'dataflow', namespace: 'sales' } });
    const issued = await heddle.api.call('issued-tokens.create', {
      body: { name: 'test', service: 'report' },
    });
    const viewer = await signedIn('/tasks/flow/canvas', issued.token);
    await viewer.getByText('No operators yet').waitFor();
    await button(viewer, 'Publish').waitFor({ state: 'detached' });
  });

  test('a token that no longer works brings the prompt back', async () => {
    const page = await open(`${heddle.url}/jobs`);
    await page.evaluate(`sessionStorage.setItem('heddle.token', 'from before a rotation')`);
    const [refused] = await Promise.all([page.waitForResponse(/api\/v1\/status/), page.reload()]);
    expect(refused.status()).toBe(401);
    await page.getByLabel('Token').waitFor();
  });
});

describe('without a token', () => {
  const heddle = useHeddle();

  test('an engine is added in the form, tested, edited without retyping its password, and deleted', async () => {
    const proxy = await startHttpProxy(stack().connectUrl);
    onTestFinished(() => proxy.close());
    const page = await open(`${heddle.url}/jobs`);
    await page.getByRole('link', { name: 'Go to systems and engines' }).click();
    await button(page, 'New engine').click();
    const field = (name: string) => page.getByRole('dialog').getByRole('textbox', { name, exact: true });
    await field('Name').fill('east');
    await page.getByRole('dialog').getByRole('combobox', { name: 'Type' }).selectOption('connect');
    await field('URL').fill('not a url');
    await field('Username').fill('ops');
    await field('Password').fill('hunter2');
    await page.getByRole('dialog').getByLabel('Access').selectOption('observe');
    await button(page, 'Create').click();
    await expect.poll(() => field('URL').getAttribute('aria-invalid')).toBe('true');
    expect(await accessibilityViolations(page)).toEqual([]);
    await field('URL').fill(proxy.url);
    await confirm(page, 'Create');
    await expect.poll(async () => (await cells(page, 'Engines'))[0]?.[3]).toMatch(/^Up/);
    expect((await cells(page, 'Engines'))[1]?.[0]).toMatch(/^embedded\s+Built in/);

    await button(page, 'Edit engine east').click();
    await field('Username').fill('admin');
    await confirm(page, 'Save');
    await button(page, 'Test engine east').click();
    await page.getByRole('dialog').getByText('Passed').first().waitFor();
    expect(proxy.requests.map(({ headers }) => headers.authorization)).toContain(
      `Basic ${btoa('admin:hunter2')}`,
    );
    await page.keyboard.press('Escape');
    await button(page, 'Test engine east').and(page.locator(':focus')).waitFor();

    proxy.fault = () => 'drop';
    await page.getByRole('alert').getByText('Kafka Connect “east” cannot be reached.').waitFor();
    expect(await accessibilityViolations(page)).toEqual([]);
    proxy.fault = undefined;
    await page.getByText('cannot be reached.').first().waitFor({ state: 'detached' });

    await button(page, 'Delete engine east').click();
    await page.getByLabel('to confirm').fill('east');
    await confirm(page, 'Delete');
    expect((await heddle.api.call('engines.list')).total).toBe(0);
  });

  test('when Heddle stops answering, what was read stays on show with its age', async () => {
    const page = await open(`${heddle.url}/connections`);
    await button(page, 'Test system default').waitFor();
    await page.context().setOffline(true);
    await page
      .getByText(/This was read .* and could not be refreshed/)
      .first()
      .waitFor();
    expect((await cells(page, 'Systems'))[0]?.[0]).toContain('default');
    await page.context().setOffline(false);
    await page.getByText('could not be refreshed').first().waitFor({ state: 'detached' });
  });

  test('a read that fails beside the main one is reported, in the page and in the search', async () => {
    const topic = await kafka.topic();
    await until(() => heddle.api.call('topics.get', { params: { topic } }));
    const page = await open(heddle.url);
    const fail = (path: string, detail: string) =>
      page.route(`**/api/v1/${path}?*`, (route) =>
        route.fulfill({
          status: 503,
          contentType: 'application/problem+json',
          json: { status: 503, detail },
        }),
      );
    await fail('alerts', 'No alerts now.');
    await page.goto(`${heddle.url}/topics/${topic}`);
    await page.getByText('Parts of this page are missing or out of date. No alerts now.').waitFor();
    expect(await accessibilityViolations(page)).toEqual([]);

    await page.getByRole('link', { name: 'Alerts', exact: true }).click();
    await page.getByText('No alerts now.', { exact: true }).waitFor();
    await page.getByText('Parts of this page').waitFor({ state: 'detached' });

    await fail('jobs', 'No jobs now.');
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('dialog').getByRole('combobox').fill('orders');
    await page.getByRole('dialog').getByText('No jobs now.').waitFor();
    expect(await page.getByText('Nothing matches.').count()).toBe(0);
  });

  test('the keyboard alone finds a topic from any page', async () => {
    const topic = await kafka.topic();
    await expect
      .poll(async () => (await heddle.api.call('topics.list', { query: { q: topic } })).total)
      .toBe(1);
    const page = await open(`${heddle.url}/no/such/page`);
    await page.getByRole('heading', { name: 'Page not found' }).waitFor();
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('combobox').and(page.locator(':focus')).pressSequentially(topic.toUpperCase());
    await page.getByRole('option', { name: topic, selected: true }).waitFor();
    expect(await accessibilityViolations(page)).toEqual([]);
    await page.keyboard.press('Enter');
    await page.waitForURL(`${heddle.url}/topics/${topic}`);
  });

  test('a name keeps its slashes and percent signs on the way through the address', async () => {
    const name = 'a/b%2Fc 100%';
    const page = await open(`${heddle.url}/jobs/${encodeURIComponent(name)}`);
    await page.getByText('There is no job of this name.').waitFor();
    expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe(name);
  });

  test('the API reference lists every operation and describes its fields', async () => {
    const page = await open(`${heddle.url}/reference`);
    const links = page.getByRole('navigation', { name: 'Operations' }).getByRole('link');
    await expect.poll(() => links.count()).toBe(Object.keys(operations).length);
    await page.getByLabel('Search operations').fill('job-actions');
    await expect.poll(() => links.count()).toBe(1);
    await links.click();
    await page.reload();
    await page.getByRole('region', { name: 'Request body' }).getByText('One of: pause, resume').waitFor();
    expect(await page.getByLabel('Example command').innerText()).toContain(
      `-X POST '${heddle.url}/api/v1/job-actions'`,
    );
    expect(await accessibilityViolations(page)).toEqual([]);
  });
});
