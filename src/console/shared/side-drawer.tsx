import { Drawer, type DrawerProps } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';

/** Open for as long as it is mounted. Mantine gives the focus back only when a drawer closes, so this one does. */
export function SideDrawer(props: Omit<DrawerProps, 'opened'>): ReactNode {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  return <Drawer opened size={680} {...props} />;
}
