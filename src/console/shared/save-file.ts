/** Has the browser save a download. A plain link could not send the token. */
export async function saveFile(answer: Promise<Response>, fileName: string): Promise<void> {
  const href = URL.createObjectURL(await (await answer).blob());
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
