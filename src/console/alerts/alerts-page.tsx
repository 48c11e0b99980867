import type { ReactNode } from 'react';
import { useApi } from '../shared/api.ts';
import { formatCount } from '../shared/format.ts';
import { Page, PageTabs } from '../shared/page.tsx';
import { Muted } from '../shared/values.tsx';
import { AlertsTab } from './alerts-tab.tsx';
import { ChannelsTab } from './channels-tab.tsx';
import { RulesTab } from './rules-tab.tsx';
import { SilencesTab } from './silences-tab.tsx';

function Total({ of }: { of: 'alerts' | 'alert-rules' | 'alert-channels' | 'silences' }): ReactNode {
  const total = useApi(`${of}.list`, { query: { limit: 1 } }).data?.total;
  return total ? <Muted>{formatCount(total)}</Muted> : null;
}

export function AlertsPage(): ReactNode {
  return (
    <Page title="Alerts" description="A channel is told once when an alert fires, and once when it clears.">
      <PageTabs
        tabs={[
          { id: 'alerts', label: 'Alerts', badge: <Total of="alerts" />, content: <AlertsTab /> },
          { id: 'rules', label: 'Rules', badge: <Total of="alert-rules" />, content: <RulesTab /> },
          {
            id: 'channels',
            label: 'Channels',
            badge: <Total of="alert-channels" />,
            content: <ChannelsTab />,
          },
          { id: 'silences', label: 'Silences', badge: <Total of="silences" />, content: <SilencesTab /> },
        ]}
      />
    </Page>
  );
}
