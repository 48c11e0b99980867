import { Textarea, type TextareaProps } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { parseJson } from './edits.ts';

interface JsonFieldProps<T> extends Omit<TextareaProps, 'value' | 'onChange'> {
  value: T;
  /** Gives the parsed JSON its type, or throws with the reason it has another. */
  read: (json: unknown) => T;
  onChange: (value: T) => void;
}

/** Text that cannot be read stays in the box and makes the form invalid, so it is neither lost nor saved. */
export function JsonField<T>({ value, read, onChange, error, ...props }: JsonFieldProps<T>): ReactNode {
  const [typed, setTyped] = useState<{ text: string; value: T; fault?: string }>();
  const current = typed?.value === value ? typed : undefined;
  const input = useRef<HTMLTextAreaElement>(null);
  useEffect(() => input.current?.setCustomValidity(current?.fault ?? ''));
  const edit = (text: string): void => {
    try {
      const next = read(text.trim() ? parseJson(text) : undefined);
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
      value={current?.text ?? JSON.stringify(value, null, 2) ?? ''}
      onChange={(event) => edit(event.target.value)}
      error={current?.fault ?? error}
      {...props}
    />
  );
}
