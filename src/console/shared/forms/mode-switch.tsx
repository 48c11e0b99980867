import { SegmentedControl } from '@mantine/core';
import { useRef, type ReactNode } from 'react';

export type Mode = 'Form' | 'JSON' | 'YAML';

interface ModeSwitchProps {
  mode: Mode;
  modes?: Mode[];
  onChange: (mode: Mode) => void;
}

/** Stays where it is while the text there cannot be read. */
export function ModeSwitch({ mode, modes = ['Form', 'JSON'], onChange }: ModeSwitchProps): ReactNode {
  const control = useRef<HTMLDivElement>(null);
  const change = (next: Mode): void => {
    const boxes = [...(control.current?.closest('form')?.querySelectorAll('textarea') ?? [])];
    const unreadable = boxes.find(({ validity }) => validity.customError);
    if (unreadable) unreadable.reportValidity();
    else onChange(next);
  };
  return (
    <SegmentedControl<Mode> ref={control} aria-label="Edit as" data={modes} value={mode} onChange={change} />
  );
}
