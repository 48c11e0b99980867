import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { accessibilityViolations } from '../support/browser.ts';

/** With a folder here, the tour opens every tab too, and leaves a picture of each. */
const { HEDDLE_SCREENSHOTS: PICTURES } = process.env;

/** The address of every page of the console. `samples` has a name for each start of an address that takes one. */
export function everyPage(samples: Record<string, string>): string[] {
  const routes = [...readFileSync('src/console/routes.tsx', 'utf8').matchAll(/page\(\s*'([^']+)'/g)];
  return [
    '',
    ...routes.map(([, route]) =>
      route!.replace(/:\w+/, () => {
        const sample = samples[route!] ?? samples[route!.split('/')[0]!];
        if (!sample) throw new Error(`The tour has no sample for ${route}.`);
        return encodeURIComponent(sample);
      }),
    ),
  ];
}

async function faultsOf(page: Page, picture: string): Promise<string[]> {
  await page.getByRole('heading', { level: 1 }).waitFor();
  await page.getByLabel('Loading', { exact: true }).first().waitFor({ state: 'detached' });
  if (PICTURES) await page.waitForTimeout(400);
  if (PICTURES)
    await page.screenshot({ path: join(PICTURES, `${picture.replaceAll(/\W+/g, '-')}.png`), fullPage: true });
  const isTooWide =
    await page.evaluate(`[document.documentElement, ...document.querySelectorAll('div:has(> .data-table)')]
    .some((box) => box.scrollWidth > box.clientWidth)`);
  return [...(await accessibilityViolations(page)), ...(isTooWide ? ['it scrolls sideways'] : [])];
}

/** What is wrong on the pages: what axe finds, what is too wide for the window, and what is loaded from another host. */
export async function tour(page: Page, origin: string, addresses: string[]): Promise<string[]> {
  const faults: string[] = [];
  page.on('request', (request) => {
    if (!request.url().startsWith(origin)) faults.push(request.url());
  });
  const look = async (name: string) =>
    faults.push(...(await faultsOf(page, name)).map((fault) => `${name}: ${fault}`));
  for (const address of addresses) {
    await page.goto(`${origin}/${address}`);
    await look(address || 'overview');
    for (const tab of PICTURES
      ? (await page.getByRole('tablist').first().getByRole('tab').all()).slice(1)
      : []) {
      await tab.click();
      await look(`${address} ${await tab.innerText()}`);
    }
  }
  return faults;
}
