import { findOnPath, StackError } from './commands.ts';
import { whyUnfetchable } from './conda.ts';
import { javaVersion } from './java.ts';
import { MONGOD } from './mongo.ts';

/** Names everything that is missing at once, each with how to get it. */
export async function checkPrerequisites(): Promise<void> {
  const problems = [
    (await javaVersion('java')) < 17 &&
      'Java 17 or newer is missing: run `apt-get install default-jdk` or `brew install openjdk`.',
    !findOnPath('mvn') && 'Maven is missing: run `apt-get install maven` or `brew install maven`.',
    !findOnPath(MONGOD.program) && whyUnfetchable(MONGOD),
  ].filter(Boolean);
  if (problems.length > 0) throw new StackError(problems.join('\n'));
}
