import { readFileSync } from 'node:fs';
import { Command, CommanderError, Option } from 'commander';
import { registerApply } from './commands/apply.ts';
import { registerAsset } from './commands/asset.ts';
import { registerAudit } from './commands/audit.ts';
import { registerBadRows } from './commands/bad-rows.ts';
import { registerCompletion } from './commands/completion.ts';
import { registerContext } from './commands/context.ts';
import { registerDataflow } from './commands/dataflow.ts';
import { registerDeadLetters } from './commands/dead-letters.ts';
import { registerDelete } from './commands/delete.ts';
import { registerDescribe } from './commands/describe.ts';
import { registerDoctor } from './commands/doctor.ts';
import { registerDrift } from './commands/drift.ts';
import { registerExport } from './commands/export.ts';
import { registerGet } from './commands/get.ts';
import { registerGroup } from './commands/group.ts';
import { registerHold } from './commands/hold.ts';
import { registerInstanceActions } from './commands/instance-actions.ts';
import { registerJobActions } from './commands/job-actions.ts';
import { registerLogs } from './commands/logs.ts';
import { registerOffsets } from './commands/offsets.ts';
import { registerProduce } from './commands/produce.ts';
import { registerRecords } from './commands/records.ts';
import { registerRender } from './commands/render.ts';
import { registerRestarts } from './commands/restarts.ts';
import { registerRevisions } from './commands/revisions.ts';
import { registerBackfill, registerRun } from './commands/run.ts';
import { registerRunnerSwitch } from './commands/runner-switch.ts';
import { registerSchema } from './commands/schema.ts';
import { registerSecretKey } from './commands/secret-key.ts';
import { registerSetAside } from './commands/set-aside.ts';
import { registerSilence } from './commands/silence.ts';
import { registerStatus } from './commands/status.ts';
import { registerStep } from './commands/step.ts';
import { registerTableMappings } from './commands/table-mappings.ts';
import { registerTail } from './commands/tail.ts';
import { registerTest } from './commands/test.ts';
import { registerTopic } from './commands/topic.ts';
import { registerPreview, registerUpload } from './commands/transforms.ts';
import { registerWatermark } from './commands/watermark.ts';
import { registerWindow } from './commands/window.ts';
import { registerPipeline } from './commands/pipeline.ts';
import { registerLineage } from './commands/lineage.ts';
import { registerSignIn } from './commands/sign-in.ts';
import { registerAccess } from './commands/access.ts';
import { addExamples } from './examples.ts';
import { exitCodes, toFailure } from './failure.ts';
import { registerBackup, registerRestore } from './local/backups.ts';
import { registerDev } from './local/dev.ts';
import { registerRunner } from './local/runner.ts';
import { registerServe } from './local/serve.ts';
import { dataFormats } from './output/serialise.ts';
import { indent, linesOf, toned } from './output/text.ts';
import { Session, type GlobalFlags } from './session.ts';
import type { Terminal } from './terminal.ts';

/** The commands, under the headings and in the order that --help shows them. */
const commandGroups: Record<string, ((program: Command, session: Session) => void)[]> = {
  'Run Heddle:': [
    registerServe,
    registerDev,
    registerRunner,
    registerBackup,
    registerRestore,
    registerHold,
    registerSecretKey,
  ],
  'Look:': [registerStatus, registerGet, registerDescribe, registerLineage],
  'Configure:': [registerApply, registerRender, registerExport, registerDelete, registerRevisions],
  'Operate jobs:': [registerJobActions, registerRestarts, registerDrift, registerOffsets],
  'Operate tasks:': [
    registerRun,
    registerBackfill,
    registerLogs,
    registerInstanceActions,
    registerWatermark,
    registerWindow,
    registerStep,
    registerRunnerSwitch,
    registerAsset,
    registerDataflow,
  ],
  'Sync tables:': [registerPipeline, registerTableMappings],
  'Transforms:': [registerPreview, registerUpload],
  'Bad rows:': [registerDeadLetters, registerSetAside, registerBadRows],
  'Kafka:': [registerTopic, registerGroup, registerSchema, registerRecords, registerTail, registerProduce],
  'Alerts:': [registerSilence],
  'Sign-in and access:': [registerSignIn, registerAudit, registerAccess],
  'Set up:': [registerContext, registerDoctor, registerTest, registerCompletion],
};

export function assemble(terminal: Terminal): { program: Command; session: Session } {
  const program = createProgram(terminal);
  const session = new Session(terminal, () => program.opts<GlobalFlags>());
  for (const [heading, commands] of Object.entries(commandGroups)) {
    program.commandsGroup(heading);
    for (const register of commands) register(program, session);
  }
  addExamples(program);
  return { program, session };
}

/** Runs one command line and returns its exit code. */
export async function run(args: readonly string[], terminal: Terminal): Promise<number> {
  const { program, session } = assemble(terminal);
  try {
    await program
      .helpCommand('help [command]', 'Print the help of a command')
      .parseAsync(args, { from: 'user' });
    return exitCodes.ok;
  } catch (error) {
    // Commander has printed its own message.
    if (error instanceof CommanderError) return error.exitCode === 0 ? exitCodes.ok : exitCodes.invalid;
    const { kind, message, details, hint } = toFailure(error);
    const [first = '', ...rest] = linesOf(message);
    session.print.note(
      [toned('red', 'error: '), first],
      ...indent([...rest, ...details]),
      ...(hint ? [[toned('yellow', 'hint: '), hint]] : []),
    );
    return exitCodes[kind];
  }
}

function createProgram({ stdout, stderr }: Terminal): Command {
  const manifest = readFileSync(new URL('../../package.json', import.meta.url), 'utf8');
  const { version, description } = JSON.parse(manifest) as { version: string; description: string };
  return new Command('heddle')
    .description(description)
    .version(version, '-V, --version', 'Prints the version.')
    .helpOption('-h, --help', 'Prints this help.')
    .addOption(new Option('--url <url>', 'The server; HEDDLE_URL unless given.').conflicts('context'))
    .option('--context <context>', 'The server, by the name of its context.')
    .addOption(new Option('-o, --output <format>', 'Prints data for programs.').choices(dataFormats))
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(text) })
    .exitOverride();
}
