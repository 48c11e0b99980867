import { Anchor, Badge, Text, Tooltip, VisuallyHidden, type AnchorProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { formatAgo, formatCount, formatDuration, formatTime } from './format.ts';
import { path } from './url-state.ts';
import { useNow } from './use-now.ts';

/** Text with a reason behind it, for the pointer, the keyboard and screen readers. */
export function Explained({ reason, children }: { reason?: string | null; children: ReactNode }): ReactNode {
  if (!reason) return children;
  return (
    <Tooltip label={reason}>
      <span className="explained" tabIndex={0}>
        {children}
        <VisuallyHidden> ({reason})</VisuallyHidden>
      </span>
    </Tooltip>
  );
}

export function Muted({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text span inherit c="dimmed" fw={400}>
      {children}
    </Text>
  );
}

export function Unknown({ reason }: { reason?: string | null }): ReactNode {
  return (
    <Muted>
      <Explained reason={reason}>unknown</Explained>
    </Muted>
  );
}

interface QuantityProps {
  value: number | null;
  format?: (value: number) => string;
  /** Marks the value as an estimate, and says why it is one. */
  estimate?: string | null | false;
  /** The sign of an estimate. */
  sign?: '≈' | '≤' | '≥';
  unknownReason?: string | null;
}

export function Quantity(props: QuantityProps): ReactNode {
  const { value, format = formatCount, estimate, sign = '≈', unknownReason } = props;
  if (value === null) return <Unknown reason={unknownReason} />;
  return (
    <span className="numeric">
      {estimate ? <Explained reason={estimate}>{`${sign} ${format(value)}`}</Explained> : format(value)}
    </span>
  );
}

/** How long ago, or how far ahead, with the exact time on hover. */
export function Ago({ time }: { time: string | number | null }): ReactNode {
  const now = useNow(2000);
  if (time === null) return <Unknown />;
  return (
    <time className="numeric" dateTime={new Date(time).toISOString()} title={formatTime(time)}>
      {formatAgo(time, now)}
    </time>
  );
}

/** The time between two instants, or from one until now. */
export function Elapsed({ from, to }: { from: string | null; to?: string | null }): ReactNode {
  const now = useNow(2000);
  const seconds = from === null ? null : Math.max(0, (to ? Date.parse(to) : now) - Date.parse(from)) / 1000;
  return <Quantity value={seconds} format={formatDuration} />;
}

export type Tone = 'green' | 'yellow' | 'orange' | 'red' | 'blue' | 'gray';

export function StatusBadge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  const dot = <span style={{ width: 6, height: 6, borderRadius: 3, background: 'currentColor' }} />;
  return (
    <Badge color={tone} leftSection={dot} px={7}>
      {children}
    </Badge>
  );
}

/** The error or the reason below a status in a list. */
export function StatusNote({ error, reason }: { error?: string | null; reason?: string | null }): ReactNode {
  const text = reason ?? error;
  return (
    text && (
      <Text
        size="xs"
        c={reason ? 'dimmed' : 'red'}
        lineClamp={2}
        maw={320}
        mt={2}
        title={text}
        style={{ overflowWrap: 'anywhere' }}
      >
        {text}
      </Text>
    )
  );
}

export function TextLink(
  props: AnchorProps & { to: string; title?: string; children: ReactNode },
): ReactNode {
  return <Anchor component={Link} style={{ overflowWrap: 'anywhere' }} {...props} />;
}

/** A name that leads to its page in a section of the console. Without one it says `none`. */
export function ResourceLink({
  section,
  name,
}: {
  section: string;
  name: string | null | undefined;
}): ReactNode {
  return name ? <TextLink to={path(section, name)}>{name}</TextLink> : <Muted>none</Muted>;
}
