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

export interface Destination {
  label: string;
  to: string;
  icon: Icon;
}

export const navigation: Record<string, Destination[]> = {
  Operate: [
    { label: 'Jobs', to: '/jobs', icon: IconArrowsExchange },
    { label: 'History', to: '/history', icon: IconHistory },
    { label: 'Alerts', to: '/alerts', icon: IconBell },
  ],
  Explore: [
    { label: 'Topics', to: '/topics', icon: IconStack2 },
    { label: 'Consumer groups', to: '/groups', icon: IconUsersGroup },
    { label: 'Schemas', to: '/schemas', icon: IconBraces },
  ],
  'Set up': [
    { label: 'Systems and engines', to: '/connections', icon: IconServer2 },
    { label: 'API reference', to: '/reference', icon: IconBook2 },
  ],
};
