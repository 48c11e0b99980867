import { Badge } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useApi } from '../shared/api.ts';
import { formatCount } from '../shared/format.ts';
import { Page, PageTabs } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { AssetDrawer } from './asset-drawer.tsx';
import { AssetsTab, QuarantineTab } from './asset-tabs.tsx';
import { EntitiesTab } from './entities-tab.tsx';
import { TriggersTab } from './triggers-tab.tsx';
import { UploadDialog } from './upload-dialog.tsx';
import { ZonesTab } from './zones-tab.tsx';

export function LandingPage(): ReactNode {
  const quarantined = useApi('assets.list', { query: { status: ['QUARANTINED'], limit: 1 } }).data?.total;
  const badge = !!quarantined && <Badge color="red">{formatCount(quarantined)}</Badge>;
  return (
    <Page
      title="Landing zones"
      description="Watched folders, the kinds of file that land there, and what became of each file."
      actions={
        <DialogButton needs="operate" label="Upload files" variant="default" icon={<IconUpload size={14} />}>
          {(close) => <UploadDialog onClose={close} />}
        </DialogButton>
      }
    >
      <PageTabs
        keep={['zone']}
        tabs={[
          { id: 'zones', label: 'Zones', content: <ZonesTab /> },
          { id: 'entities', label: 'Entities', content: <EntitiesTab /> },
          { id: 'triggers', label: 'Triggers', content: <TriggersTab /> },
          { id: 'assets', label: 'Assets', content: <AssetsTab /> },
          { id: 'quarantine', label: 'Quarantine', badge, content: <QuarantineTab /> },
        ]}
      />
      <AssetDrawer />
    </Page>
  );
}
