import { findOnPath, StackError } from './commands.ts';
import { whyUnfetchable } from './conda.ts';
import { javaVersion } from './java.ts';
import { MONGOD } from './mongo.ts';

async function javaProblems(): Promise<(string | false)[]> {
  return [
    ((await javaVersion('java')) < 17 || !findOnPath('javac')) &&
      'Java 17 or newer is missing: run `apt-get install default-jdk` or `brew install openjdk`.',
    !findOnPath('mvn') && 'Maven is missing: run `apt-get install maven` or `brew install maven`.',
  ];
}

/** Names everything that is missing at once, each with how to get it. */
function refuseAny(problems: unknown[]): void {
  if (problems.some(Boolean)) throw new StackError(problems.filter(Boolean).join('\n'));
}

/** What building needs. */
export async function checkJavaTools(): Promise<void> {
  refuseAny(await javaProblems());
}

/** What the local stack needs. */
export async function checkPrerequisites(): Promise<void> {
  refuseAny([...(await javaProblems()), !findOnPath(MONGOD.program) && whyUnfetchable(MONGOD)]);
}
