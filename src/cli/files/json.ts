import { parseTree, printParseErrorCode, type Node as JsonNode, type ParseError } from 'jsonc-parser';
import { LineCounter } from 'yaml';
import { addEntry, FileError, mapOf, placeBelow, type Node, type Place, type ScalarNode } from './tree.ts';

/** Comments and trailing commas are allowed, as editors allow them. */
export function parseJson(file: string, text: string): Node[] {
  const lines = new LineCounter();
  lines.addNewLine(0);
  for (const { index } of text.matchAll(/\n/g)) lines.addNewLine(index + 1);
  const lineAt = (offset: number): number => lines.linePos(offset).line;

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [fault] = errors;
  if (fault) {
    const reason = printParseErrorCode(fault.error).replace(/\B[A-Z]/g, ' $&');
    const { line, col } = lines.linePos(fault.offset);
    throw new FileError(
      { file, line, path: [] },
      `is not valid JSON: ${reason.toLowerCase()} at column ${col}`,
    );
  }

  function convert(source: JsonNode, place: Place): Node {
    const { type, children = [], offset, length } = source;
    if (type === 'array') {
      const items = children.map((item, index) =>
        convert(item, placeBelow(place, index, lineAt(item.offset))),
      );
      return { type: 'list', place, items };
    }
    if (type === 'object') {
      const map = mapOf(place, {});
      for (const property of children) {
        const [{ value: key }, value] = property.children as [{ value: string } & JsonNode, JsonNode];
        addEntry(map, key, convert(value, placeBelow(place, key, lineAt(property.offset))));
      }
      return map;
    }
    const value = source.value as ScalarNode['value'];
    const typed = typeof value === 'string' ? value : text.slice(offset, offset + length);
    return { type: 'scalar', place, value, text: typed };
  }

  return root ? [convert(root, { file, line: lineAt(root.offset), path: [] })] : [];
}
