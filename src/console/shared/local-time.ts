/** An instant as a `datetime-local` input wants it: in the browser's zone, to the minute. */
export function localInputValue(time: string | undefined): string {
  const date = new Date(time ?? NaN);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? '';
}
