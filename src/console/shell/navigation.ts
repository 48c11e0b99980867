import {
  IconArrowsExchange,
  IconBell,
  IconBook2,
  IconBraces,
  IconCalendarTime,
  IconCategory,
  IconChecklist,
  IconCpu,
  IconFileExport,
  IconHistory,
  IconInbox,
  IconKey,
  IconLayoutDashboard,
  IconListSearch,
  IconLock,
  IconRoute,
  IconTableShare,
  IconSitemap,
  IconServer2,
  IconStack2,
  IconTemplate,
  IconUsersGroup,
  type Icon,
} from '@tabler/icons-react';

interface Destination {
  label: string;
  to: string;
  icon: Icon;
  /** The page shows one Kafka cluster, and the choice of it carries over from the page before. */
  perSystem?: true;
  /** Its tabs that the quick search finds, and that the menu leaves out. */
  views?: { label: string; to: string }[];
}

export const navigation: Record<string, Destination[]> = {
  Operate: [
    { label: 'Overview', to: '/', icon: IconLayoutDashboard },
    { label: 'Jobs', to: '/jobs', icon: IconArrowsExchange },
    {
      label: 'Pipelines',
      to: '/pipelines',
      icon: IconTableShare,
      views: [{ label: 'Table mappings', to: '/pipelines?tab=mappings' }],
    },
    { label: 'History', to: '/history', icon: IconHistory },
    { label: 'Alerts', to: '/alerts', icon: IconBell },
  ],
  Batch: [
    {
      label: 'Tasks',
      to: '/tasks',
      icon: IconChecklist,
      views: [
        { label: 'Task grid', to: '/tasks?tab=grid' },
        { label: 'Dependency graph', to: '/tasks?tab=graph' },
        { label: 'Task instances', to: '/tasks?tab=instances' },
        { label: 'Load windows', to: '/tasks?tab=windows' },
      ],
    },
    { label: 'Task groups', to: '/task-groups', icon: IconSitemap },
    { label: 'Schedules', to: '/schedules', icon: IconCalendarTime },
    {
      label: 'Landing zones',
      to: '/landing-zones',
      icon: IconInbox,
      views: [
        { label: 'Entities', to: '/landing-zones?tab=entities' },
        { label: 'Triggers', to: '/landing-zones?tab=triggers' },
        { label: 'Assets', to: '/landing-zones?tab=assets' },
        { label: 'Quarantine', to: '/landing-zones?tab=quarantine' },
      ],
    },
  ],
  Explore: [
    { label: 'Lineage', to: '/lineage', icon: IconRoute },
    { label: 'Topics', to: '/topics', icon: IconStack2, perSystem: true },
    { label: 'Consumer groups', to: '/groups', icon: IconUsersGroup, perSystem: true },
    {
      label: 'Schemas',
      to: '/schemas',
      icon: IconBraces,
      perSystem: true,
      views: [{ label: 'Schema fields', to: '/schemas?tab=fields' }],
    },
  ],
  'Set up': [
    { label: 'Systems and engines', to: '/connections', icon: IconServer2 },
    {
      label: 'Runtimes',
      to: '/runtimes',
      icon: IconCpu,
      views: [{ label: 'Runners', to: '/runtimes?tab=runners' }],
    },
    { label: 'Task types', to: '/task-types', icon: IconCategory },
    { label: 'Templates', to: '/templates', icon: IconTemplate },
    { label: 'Export and apply', to: '/configuration', icon: IconFileExport },
    { label: 'Access', to: '/access', icon: IconLock },
    { label: 'API tokens', to: '/tokens', icon: IconKey },
    { label: 'Audit', to: '/audit', icon: IconListSearch },
    { label: 'API reference', to: '/reference', icon: IconBook2 },
  ],
};
