import {
  IconArrowMerge,
  IconBraces,
  IconCode,
  IconColumns3,
  IconDatabaseExport,
  IconDatabaseImport,
  IconFilter,
  IconLayersIntersect,
  IconQuestionMark,
  IconScissors,
  type Icon,
} from '@tabler/icons-react';
import { createElement, type ReactNode } from 'react';
import type { Operator } from '../../contract/batch/dataflow-operators.ts';

const icons = new Map<unknown, Icon>(
  Object.entries({
    input: IconDatabaseExport,
    filter: IconFilter,
    'parse-json': IconBraces,
    split: IconScissors,
    fields: IconColumns3,
    join: IconLayersIntersect,
    union: IconArrowMerge,
    sql: IconCode,
    output: IconDatabaseImport,
  } satisfies Record<Operator['type'], Icon>),
);

export function OperatorIcon({ type, size }: { type: unknown; size: number }): ReactNode {
  return createElement(icons.get(type) ?? IconQuestionMark, { size, stroke: 1.7, 'aria-hidden': true });
}
