import { Document, visit } from 'yaml';
import { CONTROL, harmless } from './text.ts';

export const dataFormats = ['json', 'yaml'] as const;
export type DataFormat = (typeof dataFormats)[number];

/** Text that parses back to exactly `data`, and has no control character but line feeds and tabs. */
export function serialise(data: unknown, format: DataFormat): string {
  const text = format === 'json' ? `${JSON.stringify(data, null, 2)}\n` : toYaml(data);
  // The rest can only be inside double quotes, where an escape means the same.
  return text.replace(CONTROL, (character) => ('\n\t'.includes(character) ? character : harmless(character)));
}

function toYaml(data: unknown): string {
  // `compat` quotes yes, no and the like, which YAML 1.1 readers would take for booleans.
  const document = new Document(data, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  visit(document, {
    Scalar(_, node) {
      const { value } = node;
      if (
        typeof value === 'string' &&
        (value === '<<' || value.replace(/[\n\t]/g, '').search(CONTROL) >= 0)
      ) {
        node.type = 'QUOTE_DOUBLE';
      }
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}
