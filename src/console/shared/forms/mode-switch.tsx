import { SegmentedControl } from '@mantine/core';
import { useRef, type ReactNode } from 'react';
import { useKept, type UrlChanges } from '../url-state.ts';

export type Mode = 'Form' | 'JSON' | 'YAML';

const MODES: Mode[] = ['Form', 'JSON'];

/** The mode of an editor that has a page of its own, kept in `?mode=`. */
export function useMode(modes = MODES): {
  mode: Mode;
  modes: Mode[];
  setMode: (mode: Mode, others?: UrlChanges) => void;
} {
  const [kept, keep] = useKept('mode');
  return {
    mode: modes.find((mode) => mode.toLowerCase() === kept) ?? 'Form',
    modes,
    setMode: (mode, others) => keep(mode === 'Form' ? '' : mode.toLowerCase(), others),
  };
}

interface ModeSwitchProps {
  mode: Mode;
  modes?: Mode[];
  onChange: (mode: Mode) => void;
}

/** Stays where it is while the text there cannot be read. */
export function ModeSwitch({ mode, modes = MODES, onChange }: ModeSwitchProps): ReactNode {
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
