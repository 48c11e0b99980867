import { Textarea, type TextareaProps } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { isFields, type Fields } from '../json-schema.ts';
import { parseJson } from './edits.ts';

export interface Syntax {
  parse: (text: string) => unknown;
  print: (value: unknown) => string | undefined;
}

const json: Syntax = { parse: parseJson, print: (value) => JSON.stringify(value, null, 2) };

export function readFields(value: unknown): Fields {
  if (!isFields(value)) throw new Error('This must be an object, with a name for each field.');
  return value;
}

interface JsonFieldProps<T> extends Omit<TextareaProps, 'value' | 'onChange'> {
  value: T;
  /** Gives the parsed JSON its type, or throws with the reason it has another. */
  read: (json: unknown) => T;
  onChange: (value: T) => void;
  /** Another way to write JSON's values, such as YAML. */
  syntax?: Syntax;
}

/** Text that cannot be read stays in the box and makes the form invalid, so it is neither lost nor saved. */
export function JsonField<T>({
  value,
  read,
  onChange,
  error,
  syntax = json,
  ...props
}: JsonFieldProps<T>): ReactNode {
  const [typed, setTyped] = useState<{ text: string; value: T; fault?: string }>();
  const current = typed?.value === value ? typed : undefined;
  const input = useRef<HTMLTextAreaElement>(null);
  useEffect(() => input.current?.setCustomValidity(current?.fault ?? ''));
  const edit = (text: string): void => {
    try {
      const next = read(text.trim() ? syntax.parse(text) : undefined);
      setTyped({ text, value: next });
      onChange(next);
    } catch (fault) {
      setTyped({ text, value, fault: (fault as Error).message });
    }
  };
  return (
    <Textarea
      ref={input}
      autosize
      minRows={3}
      spellCheck={false}
      classNames={{ input: 'code' }}
      value={current?.text ?? syntax.print(value) ?? ''}
      onChange={(event) => edit(event.target.value)}
      error={current?.fault ?? error}
      {...props}
    />
  );
}
