import { run } from '../../src/stack/index.ts';

/** Leaves out zombies, which a container without an init process never clears, and `ps` itself. */
async function processes() {
  const rows = (await run('ps', ['-A', '-o', 'pid=,ppid=,stat=,comm='])).trim().split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state, command]) => !state?.startsWith('Z') && command !== 'ps')
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

export async function isRunning(pid: number) {
  return (await processes()).some((found) => found.pid === pid);
}

export async function descendantsOf(pid: number) {
  const all = await processes();
  const found = [pid];
  for (const ancestor of found) {
    found.push(...all.filter(({ parent }) => parent === ancestor).map((child) => child.pid));
  }
  return found.slice(1);
}
