import './task-grid.css';
import { Text, VisuallyHidden } from '@mantine/core';
import type { KeyboardEvent, ReactNode } from 'react';
import { Link } from 'react-router';
import type { InstanceSummary } from '../../contract/batch/instance.ts';
import { StatusLegend, StatusMark } from '../instances/instance-status.tsx';
import { useApi } from '../shared/api.ts';
import { TimeFilter, UrlSelect, useUrlChoice } from '../shared/filters.tsx';
import { formatTime, plural, sentenceCase } from '../shared/format.ts';
import { ListFrame, useListQuery } from '../shared/list.tsx';
import { path, useUrlState } from '../shared/url-state.ts';
import { Muted, ResourceLink } from '../shared/values.tsx';
import { gridSections, type GridSection } from './grid-layout.ts';
import { taskFilterKeys, TaskFilters, useTaskFilter, type TaskScope } from './task-filters.tsx';
import { NoTasks } from './task-list.tsx';

const DEFAULT_TICKS = 20;
const MORE_TICKS = ['40', '100'];
/** A label is as wide as this many columns. */
const LABEL_EVERY = 4;

const day = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric' });
const clock = new Intl.DateTimeFormat('en-US', { timeStyle: 'medium', hourCycle: 'h23' });

function describe(
  taskName: string,
  { logicalTime, status, trigger, rows, rowsBad, error }: InstanceSummary,
): string {
  const facts = [
    sentenceCase(status),
    trigger !== 'schedule' && trigger,
    rows !== null && plural(rows, 'row'),
    rowsBad && plural(rowsBad, 'bad row'),
    error?.slice(0, 200),
  ];
  return `${taskName} for ${formatTime(logicalTime)}: ${facts.filter(Boolean).join(', ')}`;
}

/** Tab stops at each task's newest cell, and the arrow keys go on from there. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const from = (event.target as HTMLElement).closest('td');
  if (!from || event.altKey || event.metaKey) return;
  const row = from.parentElement as HTMLTableRowElement;
  const across = [...row.cells];
  const down = [...event.currentTarget.querySelectorAll('tr')].map(({ cells }) => cells[from.cellIndex]);
  const line = {
    ArrowRight: across,
    ArrowLeft: across.toReversed(),
    ArrowDown: down,
    ArrowUp: down.toReversed(),
  }[event.key];
  if (!line) return;
  event.preventDefault();
  const links = line
    .slice(line.indexOf(from) + 1)
    .map((cell) => cell?.querySelector<HTMLElement>('.grid-cell'));
  links.find(Boolean)?.focus();
}

function TimeHeading({ time, labelled }: { time: string | null; labelled: boolean }): ReactNode {
  if (time === null) return <td />;
  const date = new Date(time);
  return (
    <th scope="col">
      <VisuallyHidden>{formatTime(time)}</VisuallyHidden>
      {labelled && (
        <span className="tick-label" aria-hidden>
          {day.format(date)} {clock.format(date).replace(/:00$/, '')}
        </span>
      )}
    </th>
  );
}

function Section({ group, schedule, times, rows }: GridSection): ReactNode {
  return (
    <tbody>
      <tr className="grid-heading">
        <th scope="rowgroup">
          <Text truncate fw={600}>
            {group ?? 'No group'} <Muted>{schedule ?? 'no schedule'}</Muted>
          </Text>
        </th>
        {times.map((time, index) => (
          <TimeHeading key={index} time={time} labelled={(times.length - 1 - index) % LABEL_EVERY === 0} />
        ))}
      </tr>
      {rows.map(({ taskName, cells }) => {
        const newest = cells.findLast(Boolean);
        return (
          <tr key={taskName}>
            <th scope="row" title={taskName}>
              <ResourceLink section="tasks" name={taskName} />
            </th>
            {cells.map((cell, index) => (
              <td key={cell?.id ?? index}>
                {cell && (
                  <Link
                    className="grid-cell"
                    to={path('task-instances', cell.id)}
                    tabIndex={cell === newest ? 0 : -1}
                  >
                    <StatusMark status={cell.status} label={describe(taskName, cell)} />
                  </Link>
                )}
              </td>
            ))}
          </tr>
        );
      })}
    </tbody>
  );
}

/** A grid that is wider than the page starts at its newest ticks. */
const showNewest = (box: HTMLElement | null): void => box?.scrollTo({ left: box.scrollWidth });

export function TaskGrid({ scope }: { scope?: TaskScope }): ReactNode {
  const { sort: _, ...state } = useListQuery();
  const ticks = Number(useUrlChoice('ticks', MORE_TICKS) ?? DEFAULT_TICKS);
  const to = useUrlState()[0].get('to') ?? undefined;
  const query = useApi('tasks.grid', { query: { ...state, ...useTaskFilter(scope), ticks, to } });
  const toolbar = (
    <>
      {!scope && <TaskFilters />}
      <UrlSelect
        name="ticks"
        label="Ticks"
        unset={`${DEFAULT_TICKS} ticks`}
        options={MORE_TICKS.map((value) => ({ value, label: `${value} ticks` }))}
      />
      <TimeFilter name="to" label="Up to" />
    </>
  );
  return (
    <>
      <ListFrame
        label="Tasks"
        {...{ state, query, toolbar }}
        filterKeys={taskFilterKeys}
        empty={<NoTasks scope={scope} />}
      >
        {(rows) => (
          <div key={ticks} ref={showNewest} className="task-grid">
            <table aria-label="Tasks by ticks" onKeyDown={moveFocus}>
              {gridSections(rows, ticks).map((section) => (
                <Section key={JSON.stringify([section.group, section.schedule])} {...section} />
              ))}
            </table>
          </div>
        )}
      </ListFrame>
      {Boolean(query.data?.total) && <StatusLegend />}
    </>
  );
}
