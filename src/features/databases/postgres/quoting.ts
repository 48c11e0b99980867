export const quote = (identifier: string): string => `"${identifier.replaceAll('"', '""')}"`;

/** Without a dollar sign, so that it ends no dollar quote that it is put in. */
export const text = (value: string): string =>
  `E'${value.replace(/['\\]/g, '$&$&').replaceAll('$', '\\044')}'`;
