import { Group, Loader, Switch } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Sketch } from '../../contract/batch/dataflows.ts';
import { TimeField } from '../shared/forms/inputs.tsx';
import { JsonField } from '../shared/forms/json-field.tsx';
import { ModeSwitch, useMode } from '../shared/forms/mode-switch.tsx';
import { yaml } from '../shared/forms/yaml-syntax.ts';
import { Empty, ProblemAlert } from '../shared/states.tsx';
import { useKept, useKeptFlag } from '../shared/url-state.ts';
import { ErrorList } from './error-list.tsx';
import { OperatorForm } from './operator-form.tsx';
import { OperatorGraph } from './operator-graph.tsx';
import { PREVIEW_ROWS, PreviewPane } from './preview-pane.tsx';
import { added, connected, freeName, readSketch, renamed } from './sketch.ts';
import { AddMenu, ErrorsButton } from './toolbar.tsx';
import { useFindings } from './use-findings.ts';

interface WorkspaceProps {
  sketch: Sketch;
  onChange: (sketch: Sketch) => void;
  /** Says whether all that is typed has reached the operators, and points at what has not. */
  isValid: () => boolean;
}

/** The graph, the form of one operator and its rows; or all the operators as YAML. */
export function Workspace({ sketch, onChange, isValid }: WorkspaceProps): ReactNode {
  const { mode, modes, setMode } = useMode(['Form', 'YAML']);
  const [chosen, choose] = useKept('operator');
  // It keys the form, which must outlive a change of name.
  const [visit, setVisit] = useState(0);
  const [previewing, setPreviewing] = useKeptFlag('preview');
  const [typing, setTyping] = useState(false);
  const [logicalTime, setLogicalTime] = useState<string>();
  const selected = Object.hasOwn(sketch, chosen) ? chosen : undefined;
  const show = previewing && mode === 'Form' ? selected : undefined;
  // Half a query or half a secret is not sent to a system.
  const findings = useFindings({ operators: sketch, show, logicalTime, limit: PREVIEW_ROWS }, typing);
  const open = (name: string): void => {
    choose(name);
    setVisit(visit + 1);
    setTyping(false);
  };
  const select = (name: string): void => {
    if (name !== selected && isValid()) open(name);
  };
  const add = (type: string): void => {
    if (!isValid()) return;
    const name = freeName(type, sketch);
    onChange(added(sketch, name, type, selected));
    open(name);
  };
  const hasTokens = Object.values(sketch).some(({ source }) => /\{\w/.test(JSON.stringify(source ?? '')));
  return (
    <>
      <Group gap="sm">
        {mode === 'Form' && (
          <>
            <AddMenu sketch={sketch} onAdd={add} />
            <Switch
              label="Preview rows"
              checked={previewing}
              onChange={({ target }) => setPreviewing(target.checked)}
            />
            <ErrorsButton {...{ sketch, findings, selected }} onSelect={select} />
          </>
        )}
        {!findings.current && !typing && <Loader size="xs" role="status" aria-label="Checking" />}
        <Group ml="auto">
          <ModeSwitch mode={mode} modes={modes} onChange={(next) => isValid() && setMode(next)} />
        </Group>
      </Group>
      <ProblemAlert error={findings.error} />
      {mode === 'YAML' ? (
        <>
          <ErrorList preview={findings.preview} />
          <JsonField
            aria-label="Operators as YAML"
            description="The dataflow's operators, by name. They are checked when you leave the box. Comments are not kept."
            minRows={16}
            syntax={yaml}
            value={sketch}
            read={readSketch}
            onChange={onChange}
            onFocus={() => setTyping(true)}
            onBlur={() => setTyping(false)}
          />
        </>
      ) : Object.keys(sketch).length === 0 ? (
        <div className="panel">
          <Empty title="No operators yet">
            Add an input, then what to do with its rows, and last an output.
          </Empty>
        </div>
      ) : (
        <div className="canvas-workspace">
          <OperatorGraph
            {...{ sketch, findings, selected }}
            onSelect={select}
            onConnect={({ source, target }) => onChange(connected(sketch, source, target))}
          />
          {selected === undefined ? (
            <div className="panel">
              <Empty title="Choose an operator to edit or preview it">
                To connect two, drag from the dot below one to the dot above the other.
              </Empty>
            </div>
          ) : (
            <OperatorForm
              key={visit}
              name={selected}
              {...{ sketch, findings, onChange }}
              onTyping={setTyping}
              onRename={(name) => {
                onChange(renamed(sketch, selected, name));
                choose(name);
              }}
            />
          )}
          {show !== undefined && (
            <PreviewPane name={show} findings={findings}>
              {hasTokens && (
                <TimeField
                  size="xs"
                  className="inline-field"
                  label="Logical time"
                  title="The time that paths are made from; now unless given"
                  value={logicalTime}
                  onChange={setLogicalTime}
                />
              )}
            </PreviewPane>
          )}
        </div>
      )}
    </>
  );
}
