import type { Command } from 'commander';
import type { ConnectionCheck } from '../../contract/connection.ts';
import { chooseServer } from '../contexts.ts';
import { CliError, toFailure } from '../failure.ts';
import { allPages } from '../listings/listing.ts';
import { aligned } from '../output/table.ts';
import { toned } from '../output/text.ts';
import { counted } from '../output/values.ts';
import type { Session } from '../session.ts';

type Check = { target: string } & ConnectionCheck;

export function registerDoctor(program: Command, session: Session): void {
  program
    .command('doctor')
    .description('Test each connection, and say what is wrong')
    .action(async () => {
      const checks = await checkHeddle(session);
      // Systems and engines are read from MongoDB, through Heddle.
      if (checks.every(({ passed }) => passed)) {
        const tested = await Promise.all([checkAll(session, 'systems'), checkAll(session, 'engines')]);
        checks.push(...tested.flat());
      }
      reportChecks(session, checks);
    });
}

export function reportChecks(session: Session, checks: Check[]): void {
  const lines = aligned(
    checks.flatMap(({ passed, target, name, detail, hint }) => [
      [passed ? toned('green', 'ok') : toned('red', 'FAILED'), target, name, detail],
      ...(hint ? [['', '', '', toned('yellow', hint)]] : []),
    ]),
  );
  const failed = checks.filter(({ passed }) => !passed).length;
  session.print.result({ passed: failed === 0, checks }, lines);
  if (failed > 0) throw new CliError('environment', `${counted(failed, 'check')} failed.`);
}

async function checkHeddle(session: Session): Promise<Check[]> {
  const { url } = await chooseServer(session.flags(), session.terminal.env);
  const passed = { target: 'heddle', passed: true, hint: null };
  const checks: Check[] = [];
  try {
    const { version, authentication } = await session.call('server.info');
    checks.push({ ...passed, name: 'server', detail: `Version ${version} at ${url}.` });
    const { sources } = await session.call('server.status');
    checks.push({
      ...passed,
      name: 'sign-in',
      detail: authentication === 'none' ? 'Not needed.' : 'Accepted.',
    });
    const mongo = sources.find(({ source }) => source === 'mongodb');
    checks.push({
      ...passed,
      name: 'mongodb',
      passed: mongo?.up === true,
      detail: mongo?.error ?? 'It answers.',
    });
  } catch (error) {
    checks.push(failedCheck('heddle', checks.length === 0 ? 'server' : 'sign-in', error));
  }
  return checks;
}

async function checkAll(session: Session, collection: 'systems' | 'engines'): Promise<Check[]> {
  const { items } = await allPages<{ name: string }>((query) =>
    session.call(`${collection}.list`, { query }),
  );
  const tests = items.map(async ({ name }) => {
    const target = `${collection.slice(0, -1)} ${name}`;
    try {
      const { checks } = await session.call(`${collection}.test`, { params: { name } });
      return checks.map((check) => ({ target, ...check }));
    } catch (error) {
      return [failedCheck(target, 'test', error)];
    }
  });
  return (await Promise.all(tests)).flat();
}

function failedCheck(target: string, name: string, error: unknown): Check {
  const { message: detail, hint = null } = toFailure(error);
  return { target, name, passed: false, detail, hint };
}
