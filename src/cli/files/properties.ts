import { Properties, type PropertyNode } from 'properties-file/parser';
import { addEntry, FileError, mapOf, scalar, type Node } from './tree.ts';

/** Reads by Java's rules, to the same flat map as Connect's JSON config. */
export function parseProperties(file: string, text: string): Node[] {
  const map = mapOf({ file, line: 1, path: [] }, {});
  for (const property of new Properties(text).getProperties()) {
    const place = { file, line: property.startingLineNumber, path: [property.key] };
    if (/^(["']).*\1$/.test(property.escapedValue.trimEnd())) {
      throw new FileError(
        place,
        'has quotes, which would be part of the value; remove them, or put \\ before the first',
      );
    }
    addEntry(map, property.key, scalar(place, withoutTrailingBlanks(property)));
  }
  return map.entries.size > 0 ? [map] : [];
}

/** Connect ignores blanks at the end of a line, so they must not count as a change. Escaped ones stay. */
function withoutTrailingBlanks({ value, escapedValue }: PropertyNode): string {
  const kept = escapedValue.trimEnd();
  return kept.endsWith('\\') ? value : value.slice(0, value.length - (escapedValue.length - kept.length));
}
