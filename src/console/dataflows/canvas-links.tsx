import { Button, Text } from '@mantine/core';
import { IconSitemap } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { path } from '../shared/url-state.ts';
import { TextLink } from '../shared/values.tsx';

export function CanvasButton({ task }: { task: string }): ReactNode {
  return (
    <Button
      component={Link}
      to={path('tasks', task, 'canvas')}
      variant="default"
      leftSection={<IconSitemap size={14} />}
    >
      Canvas
    </Button>
  );
}

/** Stands in the task's form for its operators. Without `task`, it is still to be created. */
export function CanvasNote({ task }: { task: string | undefined }): ReactNode {
  return (
    <Text mb="sm">
      {task === undefined ? (
        'Its operators are drawn on the canvas, which opens once the task is created. It can have a schedule when they are published.'
      ) : (
        <>
          Its operators are edited on the <TextLink to={path('tasks', task, 'canvas')}>canvas</TextLink>.
        </>
      )}
    </Text>
  );
}
