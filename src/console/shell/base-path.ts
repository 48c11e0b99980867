/** Empty, or such as /heddle behind a proxy. The server writes it into the page. */
export const basePath: string = document
  .querySelector<HTMLMetaElement>('meta[name=base-path]')!
  .content.replace(/^\.?\/$|\/$/, '');

/** Where the API and the console are, without a trailing slash. */
export const serverUrl: string = location.origin + basePath;

/** The page that is open, with its query, as the router names it. */
export function currentPage(): string {
  const { pathname, search } = location;
  return (
    (`${pathname}/`.startsWith(`${basePath}/`) ? pathname.slice(basePath.length) || '/' : pathname) + search
  );
}
