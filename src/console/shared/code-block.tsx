import { ActionIcon, Box, CopyButton } from '@mantine/core';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import type { ReactNode } from 'react';

interface CodeBlockProps {
  /** Names the text for screen readers. */
  label: string;
  children: string;
  maxHeight?: number;
}

export function CodeBlock({ label, children, maxHeight = 420 }: CodeBlockProps): ReactNode {
  return (
    <Box className="panel" pos="relative" bg="var(--heddle-canvas)">
      <pre
        className="code"
        role="group"
        aria-label={label}
        tabIndex={0}
        style={{ margin: 0, padding: '10px 44px 10px 12px', maxHeight, overflow: 'auto' }}
      >
        {children}
      </pre>
      <CopyButton value={children}>
        {({ copied, copy }) => (
          <ActionIcon
            pos="absolute"
            top={5}
            right={12}
            variant="subtle"
            color="gray"
            aria-label="Copy"
            onClick={copy}
          >
            {copied ? <IconCheck size={15} /> : <IconCopy size={15} />}
          </ActionIcon>
        )}
      </CopyButton>
    </Box>
  );
}
