import { autocompletion, type CompletionSource } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { keywordCompletionSource, SQLDialect, StandardSQL } from '@codemirror/lang-sql';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics, type Diagnostic } from '@codemirror/lint';
import type { Extension, Text } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { Box } from '@mantine/core';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';

const dialect = SQLDialect.define({ ...StandardSQL.spec, identifierQuotes: '`' });
const colour = (name: string): string =>
  `light-dark(var(--mantine-color-${name}-9), var(--mantine-color-${name}-3))`;

const look: Extension = [
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.typeName], color: colour('indigo') },
      { tag: [tags.string, tags.number], color: colour('pink') },
      { tag: tags.comment, color: 'var(--mantine-color-dimmed)' },
    ]),
  ),
  EditorView.theme({
    '&': {
      border: '1px solid var(--mantine-color-default-border)',
      borderRadius: 'var(--mantine-radius-default)',
    },
    '&.cm-focused': { outline: 'none', borderColor: 'var(--mantine-primary-color-filled)' },
    '.cm-scroller': {
      fontFamily: 'var(--mantine-font-family-monospace)',
      minHeight: 'calc(var(--lines) * 1.6em + 8px)',
      lineHeight: '1.6',
    },
    '.cm-content': { caretColor: 'var(--mantine-color-text)' },
    '.cm-gutters': { background: 'transparent', border: 'none', color: 'var(--mantine-color-dimmed)' },
    '.cm-tooltip': {
      background: 'var(--mantine-color-body)',
      border: '1px solid var(--mantine-color-default-border)',
    },
  }),
];

function marksOf(doc: Text, message: string | undefined): Diagnostic[] {
  const [, line, column] = /^line (\d+), column (\d+): /.exec(message ?? '') ?? [];
  if (!message || !line || Number(line) > doc.lines) return [];
  const { from: start, to: end } = doc.line(Number(line));
  const from = Math.min(end, start + Number(column) - 1);
  const length = /^(?:`[^`]*`|[\w.]+|.)?/.exec(doc.sliceString(from, end))![0].length;
  return [{ from, to: from + length, severity: 'error', message }];
}

interface SqlEditorProps {
  /** Names it for screen readers. */
  label: string;
  minLines: number;
  value: string;
  /** It is marked in the text if it begins with a line and a column. */
  mistake: string | undefined;
  /** Without it nothing is completed, as keywords alone would get in the way of names. */
  complete?: CompletionSource;
  onChange: (sql: string) => void;
}

export function SqlEditor(props: SqlEditorProps): ReactNode {
  const { label, minLines, value, mistake, complete, onChange } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const suggest = useEffectEvent<CompletionSource>((context) => complete?.(context) ?? null);
  const completes = complete !== undefined;
  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current!,
      extensions: [
        look,
        dialect,
        lineNumbers(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        completes
          ? autocompletion({
              override: [(context) => suggest(context), keywordCompletionSource(dialect, true)],
            })
          : [],
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': label }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          const isTyped = transactions.some((each) => !each.isUserEvent('set'));
          if (docChanged && isTyped) changed(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, completes]);
  useEffect(() => {
    const editor = view.current!;
    const { doc } = editor.state;
    // While it has the focus, a value that differs is only a render behind the keyboard.
    if (!editor.hasFocus && doc.toString() !== value)
      editor.dispatch({ changes: { from: 0, to: doc.length, insert: value }, userEvent: 'set' });
    editor.dispatch(setDiagnostics(editor.state, marksOf(editor.state.doc, mistake)));
  }, [label, completes, value, mistake]);
  return <Box ref={parent} style={{ '--lines': minLines }} />;
}
