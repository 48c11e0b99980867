export type Tone = 'red' | 'green' | 'yellow' | 'dim' | 'bold';

export type Span = string | { text: string; tone: Tone | undefined };
/** One line of output. It is plain data until it is printed, which is where it is made harmless. */
export type Line = Span | Span[];

const COLOURS: Record<Tone, number> = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

/** What can move the cursor, start an escape sequence or reorder the text around it. */
export const CONTROL = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export function toned(tone: Tone | undefined, text: string): Span {
  return { text, tone };
}

export function textOf(span: Span): string {
  return typeof span === 'string' ? span : span.text;
}

/** Spells out control characters, so that a name or a record cannot forge a line or drive the terminal. */
export function harmless(text: string): string {
  return text.replace(
    CONTROL,
    (character) => NAMED[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function render(line: Line, colour: boolean): string {
  return [line]
    .flat()
    .map((span) => {
      const text = harmless(textOf(span));
      return colour && typeof span !== 'string' && span.tone
        ? `\x1b[${COLOURS[span.tone]}m${text}\x1b[0m`
        : text;
    })
    .join('');
}

/** Text that is meant to have several lines, such as a stack trace or a schema. */
export function linesOf(text: string): string[] {
  return text.trimEnd().replaceAll('\t', '    ').split(/\r?\n/);
}

export function indent(lines: Line[]): Line[] {
  return lines.map((line) => ['  ', ...[line].flat()]);
}

/** A heading and its lines after an empty line, or nothing when there are no lines. */
export function section(heading: string, lines: Line[]): Line[] {
  return lines.length > 0 ? ['', toned('bold', `${heading}:`), ...indent(lines)] : [];
}
