import { AxeBuilder } from '@axe-core/playwright';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { tool } from './stack.ts';

/**
 * Starts Chromium for this test file and returns a function that opens an address in a fresh profile. The test fails
 * if the page throws or breaks the content security policy. The server serves dist/console, so build that first.
 */
export function useBrowser() {
  let browser: Browser | undefined;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: await tool('chromium') });
  });
  afterAll(() => browser?.close());

  return async (url: string, options: BrowserContextOptions = {}): Promise<Page> => {
    const context = await browser!.newContext({
      viewport: { width: 1360, height: 860 },
      reducedMotion: 'reduce',
      timezoneId: 'UTC',
      ...options,
    });
    context.setDefaultTimeout(40_000);
    const page = await context.newPage();
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) faults.push(message.text());
    });
    onTestFinished(async ({ task }) => {
      if (task.result?.state === 'fail')
        console.error(`${page.url()} showed:\n${await page.locator('body').innerText()}`);
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** What axe finds against WCAG 2.1 AA on the page as it is now, one line for each element. */
export async function accessibilityViolations(page: Page): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page })
    .withTags(['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'])
    .setLegacyMode()
    .analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
  );
}
