import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Run } from '../../contract/history.ts';
import type { Column } from './data-table.tsx';
import { formatRate } from './format.ts';
import { Quantity } from './values.tsx';

/** A job or one of its runs. */
type Measured = Pick<Run, 'rows' | 'rowsBad' | 'throughput' | 'measuredBy' | 'exact' | 'inexactReason'>;

const estimateOf = ({ exact, inexactReason }: Measured): string | false =>
  !exact && (inexactReason ?? 'This is an estimate.');

export function Rows({ of }: { of: Measured }): ReactNode {
  return <Quantity value={of.rows} estimate={estimateOf(of)} unknownReason={of.inexactReason} />;
}

export function BadRows({ of }: { of: Measured }): ReactNode {
  const unknownReason =
    of.measuredBy === 'offsets'
      ? 'Offsets do not show these bad rows. Give the engine metrics URLs to count them.'
      : of.inexactReason;
  return (
    <Text span inherit c={of.rowsBad ? 'red' : undefined}>
      <Quantity value={of.rowsBad} estimate={estimateOf(of)} unknownReason={unknownReason} />
    </Text>
  );
}

export function Throughput({ of }: { of: Measured }): ReactNode {
  return <Quantity value={of.throughput} format={formatRate} />;
}

export const measureColumns: Column<Measured>[] = [
  { header: 'Rows', sort: 'rows', numeric: true, cell: (row) => <Rows of={row} /> },
  { header: 'Bad rows', sort: 'rowsBad', numeric: true, cell: (row) => <BadRows of={row} /> },
  { header: 'Throughput', sort: 'throughput', numeric: true, cell: (row) => <Throughput of={row} /> },
];
