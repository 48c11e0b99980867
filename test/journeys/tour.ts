import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { accessibilityViolations } from '../support/browser.ts';

/** With a folder here, the tour opens every tab and most dialogs too, and leaves a picture of each. */
const { HEDDLE_SCREENSHOTS: PICTURES } = process.env;

/** Buttons that change nothing before a dialog is confirmed. */
const ASKS =
  /^(New \w+|Edit|Delete|Test|Declare|Run|Backfill|Upload|Produce|Versions|Register|Reset|Make|Change)\b/;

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
    await page.screenshot({
      path: join(PICTURES, `${picture.replaceAll(/\W+/g, '-')}.png`),
      fullPage: (await page.getByRole('dialog').count()) === 0,
    });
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
  const opened = new Set<string>();
  async function lookAtDialogs(view: string) {
    for (const opener of await page
      .getByRole('main')
      .getByRole('button', { name: ASKS, disabled: false })
      .all()) {
      const verb = ASKS.exec((await opener.getAttribute('aria-label')) ?? (await opener.innerText()))?.[0];
      const name = `dialog ${view.split(/[/ ]/)[0]} ${verb}`;
      if (opened.has(name) || (await opener.evaluate((button) => button.closest('th') !== null))) continue;
      opened.add(name);
      await opener.click();
      await look(name);
      await page.keyboard.press('Escape');
    }
  }
  for (const address of addresses) {
    await page.goto(`${origin}/${address}`);
    await look(address || 'overview');
    if (!PICTURES) continue;
    await lookAtDialogs(address);
    for (const tab of (await page.getByRole('tablist').first().getByRole('tab').all()).slice(1)) {
      await tab.click();
      await look(`${address} ${await tab.innerText()}`);
      await lookAtDialogs(address);
    }
  }
  return faults;
}
