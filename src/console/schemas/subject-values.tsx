import type { ReactNode } from 'react';
import type { Compatibility, SchemaType } from '../../contract/schemas/schema.ts';
import { Panel } from '../shared/page.tsx';
import { Empty } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { TextLink } from '../shared/values.tsx';
import { goToSystems, within } from '../topics/system.tsx';

export const typeLabels: Record<SchemaType, string> = {
  AVRO: 'Avro',
  JSON: 'JSON Schema',
  PROTOBUF: 'Protobuf',
};

export const compatibilityMeanings: Record<Compatibility, string> = {
  BACKWARD: 'A new version can read what the one before it wrote. Upgrade consumers first.',
  BACKWARD_TRANSITIVE: 'A new version can read what every earlier one wrote.',
  FORWARD: 'The version before can read what a new one writes. Upgrade producers first.',
  FORWARD_TRANSITIVE: 'Every earlier version can read what a new one writes.',
  FULL: 'A new version and the one before it can each read what the other writes.',
  FULL_TRANSITIVE: 'A new version and every earlier one can each read what the other writes.',
  NONE: 'Any change is accepted, even one that breaks readers.',
};

interface SubjectLinkProps {
  subject: string;
  system: string;
  version?: number;
}

export function SubjectLink({ subject, system, version }: SubjectLinkProps): ReactNode {
  return (
    <TextLink to={within(system, path('schemas', subject), version ? { version: String(version) } : {})}>
      {subject}
      {version && ` v${version}`}
    </TextLink>
  );
}

export function NoRegistry(): ReactNode {
  return (
    <Panel flush>
      <Empty title="This system has no schema registry" action={goToSystems}>
        Give it the address of one to see subjects, and to decode Avro, JSON Schema and Protobuf records.
      </Empty>
    </Panel>
  );
}
