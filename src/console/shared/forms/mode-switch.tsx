import { SegmentedControl } from '@mantine/core';
import { useRef, type ReactNode } from 'react';

export type Mode = 'Form' | 'JSON';

/** Stays on JSON while the text there cannot be read. */
export function ModeSwitch({ mode, onChange }: { mode: Mode; onChange: (mode: Mode) => void }): ReactNode {
  const control = useRef<HTMLDivElement>(null);
  const change = (next: Mode): void => {
    const boxes = [...(control.current?.closest('form')?.querySelectorAll('textarea') ?? [])];
    const unreadable = boxes.find(({ validity }) => validity.customError);
    if (unreadable) unreadable.reportValidity();
    else onChange(next);
  };
  return (
    <SegmentedControl<Mode>
      ref={control}
      aria-label="Edit as"
      data={['Form', 'JSON']}
      value={mode}
      onChange={change}
    />
  );
}
