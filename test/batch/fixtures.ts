import { expect } from 'vitest';
import { openStatuses, type InstanceStatus } from '../../src/contract/batch/instance.ts';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { unique, type TestHeddle } from '../support/heddle.ts';
import { scratchDir } from '../support/stack.ts';
import { until } from '../support/until.ts';

type Api = Pick<TestHeddle, 'api'>;

/** Waits until the instance has ended, or has the given status. */
export async function untilInstance({ api }: Api, id: string, status?: InstanceStatus) {
  return until(async () => {
    const instance = await api.call('task-instances.get', { params: { id } });
    if (status) expect(instance.status).toBe(status);
    else expect(openStatuses).not.toContain(instance.status);
    return instance;
  });
}

/** Runs a task to its end, whatever that is. `run` is the history document of its last execution. */
export async function runAgain(heddle: Api, name: string, body: { logicalTime?: string } = {}) {
  const { id } = await heddle.api.call('tasks.run', { params: { name }, body });
  const instance = await untilInstance(heddle, id);
  const run = await heddle.api.call('history.get', { params: { id: instance.executions.at(-1)! } });
  return { name, instance, run };
}

/** Creates a task and runs it. It is a copy with one attempt, unless the spec says otherwise. */
export async function runTask(heddle: Api, spec: Partial<TaskSpec>, body: { logicalTime?: string } = {}) {
  const { name } = await heddle.api.call('tasks.create', {
    body: { name: unique('task'), type: 'copy', attempts: 1, ...spec },
  });
  return runAgain(heddle, name, body);
}

/** An empty folder, declared as a system. */
export async function folderSystem({ api }: Api) {
  const [name, root] = [unique('folder'), scratchDir()];
  await api.call('systems.create', { body: { name, type: 'files', config: { root } } });
  return { name, root };
}
