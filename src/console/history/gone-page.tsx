import type { ComponentProps, ReactNode } from 'react';
import { Page } from '../shared/page.tsx';
import { Empty } from '../shared/states.tsx';
import { TextLink } from '../shared/values.tsx';

interface GonePageProps extends Pick<ComponentProps<typeof Page>, 'parents'> {
  noun: string;
  name: string;
}

/** The page of a job or a task that does not exist. */
export function GonePage({ noun, name, parents }: GonePageProps): ReactNode {
  return (
    <Page title={name} parents={parents}>
      <Empty title={`There is no ${noun} of this name.`}>
        If it was deleted, its runs are still in the{' '}
        <TextLink to={`/history?q=${encodeURIComponent(name)}`}>history</TextLink>.
      </Empty>
    </Page>
  );
}
