import {
  IconArrowsExchange,
  IconBell,
  IconBook2,
  IconBraces,
  IconHistory,
  IconServer2,
  IconStack2,
  IconUsersGroup,
  type Icon,
} from '@tabler/icons-react';

interface Destination {
  label: string;
  to: string;
  icon: Icon;
  /** The page shows one Kafka cluster, and the choice of it carries over from the page before. */
  perSystem?: true;
}

export const navigation: Record<string, Destination[]> = {
  Operate: [
    { label: 'Jobs', to: '/jobs', icon: IconArrowsExchange },
    { label: 'History', to: '/history', icon: IconHistory },
    { label: 'Alerts', to: '/alerts', icon: IconBell },
  ],
  Explore: [
    { label: 'Topics', to: '/topics', icon: IconStack2, perSystem: true },
    { label: 'Consumer groups', to: '/groups', icon: IconUsersGroup, perSystem: true },
    { label: 'Schemas', to: '/schemas', icon: IconBraces, perSystem: true },
  ],
  'Set up': [
    { label: 'Systems and engines', to: '/connections', icon: IconServer2 },
    { label: 'API reference', to: '/reference', icon: IconBook2 },
  ],
};
