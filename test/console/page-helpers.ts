import type { Locator, Page } from 'playwright-core';

export function button(page: Page, name: string) {
  return page.getByRole('button', { name, exact: true });
}

export function textbox(within: Page | Locator, name: string) {
  return within.getByRole('textbox', { name, exact: true });
}

/** Chooses between an editor's form and its text. */
export function mode(page: Page, name: string) {
  return page.getByRole('radiogroup', { name: 'Edit as' }).getByText(name).click();
}

/** Presses a button of the open dialog, and waits for the dialog to close. */
export async function confirm(page: Page, name: string) {
  await page.getByRole('dialog').getByRole('button', { name, exact: true }).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

/** The text of each cell, by row. */
export async function cells(page: Page, table: string) {
  const rows = await page
    .getByRole('table', { name: table, exact: true })
    .locator('tbody tr')
    .allInnerTexts();
  return rows.map((row) => row.split('\t').map((cell) => cell.trim()));
}
