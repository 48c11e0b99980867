/** Stands for one digit of a date. No path holds a control character. */
const DIGIT = '\n';
const VARIABLE = /[*?\n]/;

/** The steps of a path, with its tokens as wildcards. */
function stepsOf(path: string): string[] {
  return path
    .replace(/\{(yyyy|MM|dd|hh|mm)\}/g, (_, token: string) => DIGIT.repeat(token.length))
    .replace(/\{(fileName|folderPath)\}/g, '*')
    .split('/');
}

function fit(one: string, other: string): boolean {
  return one === other || one === '?' || (one === DIGIT && /\d/.test(other));
}

/** Whether some name matches both patterns. */
function overlap(a: string, b: string): boolean {
  const width = b.length + 1;
  const reached = new Set([0]);
  for (const state of reached) {
    const [i, j] = [Math.floor(state / width), state % width];
    const [x, y] = [a[i], b[j]];
    if (x === undefined && y === undefined) return true;
    if (x === '*' || y === '*') {
      if (x !== undefined) reached.add(state + width);
      if (y !== undefined) reached.add(state + 1);
    } else if (x !== undefined && y !== undefined && (fit(x, y) || fit(y, x))) reached.add(state + width + 1);
  }
  return false;
}

/** Higher for a pattern that takes in more. */
export function breadthOf(path: string): number {
  const text = stepsOf(path).join('');
  return text.replace(/[^*]/g, '').length * 1000 + text.replace(/[^?\n]/g, '').length;
}

interface Branch<T> {
  below: Map<string, Branch<T>>;
  /** Those keys of `below` that have wildcards. */
  patterns: string[];
  file?: T;
  folder?: T;
}

/** Values by pattern of files, or by folder where a path ends in a slash. A folder takes in all that is below it. */
export class FilePatterns<T> {
  readonly #root: Branch<T> = { below: new Map(), patterns: [] };

  set(path: string, value: T): void {
    let branch = this.#root;
    for (const step of stepsOf(path.replace(/\/$/, ''))) {
      if (!branch.below.has(step)) {
        branch.below.set(step, { below: new Map(), patterns: [] });
        if (VARIABLE.test(step)) branch.patterns.push(step);
      }
      branch = branch.below.get(step)!;
    }
    branch[path.endsWith('/') ? 'folder' : 'file'] = value;
  }

  /** The values of all that can have a file in common with a path. */
  meeting(path: string): T[] {
    const folders: T[] = [];
    let branches = [this.#root];
    for (const step of stepsOf(path)) {
      folders.push(...branches.flatMap(({ folder }) => folder ?? []));
      branches = branches.flatMap(({ below, patterns }) => {
        const candidates = VARIABLE.test(step) ? [...below.keys()] : [step, ...patterns];
        return candidates.flatMap((key) => (overlap(key, step) && below.get(key)) || []);
      });
    }
    return [...folders, ...branches.flatMap(({ file }) => file ?? [])];
  }
}
