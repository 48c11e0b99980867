type CsvValue = string | number | boolean | null;

/** A leading apostrophe keeps a spreadsheet from taking the text for a formula. */
function cell(value: CsvValue): string {
  if (typeof value !== 'string') return String(value ?? '');
  return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

/** One line of CSV for a spreadsheet, with its line feed. Text is always quoted, and null is empty. */
export function csvLine(values: readonly CsvValue[]): string {
  return `${values.map(cell).join()}\n`;
}
