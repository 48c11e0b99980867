import type { ReactNode } from 'react';
import type { LoadWindow, StepType } from '../../contract/batch/incremental.ts';
import { Facts } from '../shared/page.tsx';
import { Explained, Muted } from '../shared/values.tsx';

const stepTypes: Record<StepType, string> = {
  DEF: 'Reads the window.',
  ILO: 'Reads everything, once.',
  FUL: 'Reads everything, each time.',
  INL: 'Reads the rows that are new or changed, by key.',
  WIL: 'Reads a window of a fixed length.',
};

export function StepTypeName({ type }: { type: StepType }): ReactNode {
  return <Explained reason={stepTypes[type]}>{type}</Explained>;
}

/** As the API gives it, in UTC: a `Date` would lose its last four digits. */
export function Moment({ children }: { children: string }): ReactNode {
  return (
    <span className="code" style={{ whiteSpace: 'nowrap' }}>
      {children}
    </span>
  );
}

export function WindowEnd({ of }: { of: LoadWindow }): ReactNode {
  const before = of.deltaExportTimeStampBefore;
  if (before !== of.highEndTimestamp) return <Moment>{before}</Moment>;
  return (
    <Muted>
      <Explained reason={`Until a run fixes it, this is High End: ${before}.`}>when it next starts</Explained>
    </Muted>
  );
}

export function WindowFacts({ of }: { of: LoadWindow }): ReactNode {
  const { override } = of;
  return (
    <Facts
      items={{
        From: <Moment>{of.deltaExportTimeStampFrom}</Moment>,
        Before: <WindowEnd of={of} />,
        Override:
          override &&
          (override.before
            ? 'A reload of the past, which counts as no progress'
            : 'Its start was set by a user'),
        'Step type': <StepTypeName type={of.processStepType} />,
        Step: of.processStepId,
        Batch: of.loadBatchId,
        'Audit trail': of.auditTrailId,
        'Assertion time': of.assertionTimeFrom && <Moment>{of.assertionTimeFrom}</Moment>,
      }}
    />
  );
}
