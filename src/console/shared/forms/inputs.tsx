import {
  Button,
  CloseButton,
  TagsInput,
  Text,
  Textarea,
  TextInput,
  type TextareaProps,
  type TextInputProps,
} from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { MASK } from '../../../contract/fields.ts';
import { localInputValue } from '../local-time.ts';

interface TextProps extends Omit<TextareaProps, 'value' | 'onChange'> {
  value: string | undefined;
  /** Undefined for an empty box. */
  onChange: (value: string | undefined) => void;
}

/** Looks like one line, but keeps the line breaks of a query or a certificate, which an `input` would drop. */
export function TextField({ value, onChange, ...props }: TextProps): ReactNode {
  return (
    <Textarea
      rows={1}
      spellCheck={false}
      autoComplete="off"
      classNames={{ input: 'growing' }}
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value || undefined)}
      onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && event.preventDefault()}
      {...props}
    />
  );
}

/** A stored secret shows as an empty box that keeps it, so that nobody types behind the mask. */
export function SecretField({ value, onChange, placeholder, ...props }: TextProps): ReactNode {
  const [stored, setStored] = useState(value === MASK);
  const masked = value === MASK;
  const remove = (): void => {
    setStored(false);
    onChange(undefined);
  };
  return (
    <TextField
      rightSection={
        masked && <CloseButton size="sm" aria-label="Remove the stored secret" onClick={remove} />
      }
      {...props}
      data-secret={!masked && value && !value.startsWith('${') ? 'typed' : 'blank'}
      placeholder={masked ? 'Stored. Type to replace it.' : placeholder}
      value={masked ? '' : value}
      onChange={(text) => onChange(text ?? (stored ? MASK : undefined))}
    />
  );
}

interface TimeProps extends Omit<TextInputProps, 'value' | 'onChange'> {
  value: string | undefined;
  onChange: (time: string | undefined) => void;
}

/** An instant, typed in the browser's zone, which it names. */
export function TimeField({ value, onChange, ...props }: TimeProps): ReactNode {
  // A half-typed time has no value, and must not be overwritten from it.
  const [draft, setDraft] = useState<string>();
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <TextInput
      type="datetime-local"
      max="9999-12-31T23:59"
      rightSectionWidth={`${zone.length + 2}ch`}
      rightSection={
        <Text size="xs" c="dimmed">
          {zone}
        </Text>
      }
      rightSectionPointerEvents="none"
      {...props}
      value={draft ?? localInputValue(value)}
      onChange={({ target }) => {
        setDraft(target.value);
        onChange(new Date(target.value).toJSON() ?? undefined);
      }}
      onBlur={() => setDraft(undefined)}
    />
  );
}

/** Adds a row to a form, or a choice to a list. */
export function AddButton({ onClick, children }: { onClick: () => void; children: ReactNode }): ReactNode {
  return (
    <Button
      variant="subtle"
      size="compact-sm"
      w="fit-content"
      leftSection={<IconPlus size={14} />}
      onClick={onClick}
    >
      {children}
    </Button>
  );
}

type Labels = Record<string, string>;

export function labelTexts(labels: Labels): string[] {
  return Object.entries(labels).map(([key, value]) => (value ? `${key}=${value}` : key));
}

interface LabelsProps {
  label: string;
  description?: ReactNode;
  error?: ReactNode;
  value: Labels | undefined;
  onChange: (labels: Labels) => void;
}

export function LabelsField({ value = {}, onChange, ...props }: LabelsProps): ReactNode {
  const entry = (text: string): [string, string] => {
    const [key = '', ...rest] = text.split('=');
    return [key.trim(), rest.join('=').trim()];
  };
  return (
    <TagsInput
      {...props}
      placeholder="key=value"
      splitChars={[]}
      value={labelTexts(value)}
      onChange={(texts) => onChange(Object.fromEntries(texts.map(entry)))}
    />
  );
}
