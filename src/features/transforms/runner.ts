// The shapes here are those of transforms/runner's Program.java and Main.java.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { zipSync } from 'fflate';
import pLimit from 'p-limit';
import type { FlinkClient, Launch, Submission } from '../../adapters/flink/index.ts';
import type { Position } from '../../adapters/kafka/index.ts';
import type { Column, TransformInput } from '../../contract/transforms.ts';
import { packagePath } from '../../platform/package-files.ts';
import type { JarStore } from '../jars/index.ts';

export interface ProgramInput {
  /** In a batch run, only the table's name. */
  topic: string;
  format: 'json' | 'avro' | 'csv';
  columns: Column[];
  avroSchemas: string[];
  eventTime: Required<NonNullable<TransformInput['eventTime']>> | null;
  skipTombstones: boolean;
  /** Values are in base64. */
  samples: { partition: number; offset: number; timestamp: number; value: string | null }[];
}

export interface Program {
  sql: string;
  functions: Record<string, string>;
  inputs: ProgramInput[];
  output: {
    topic: string;
    format: 'json' | 'avro';
    key: string[];
    keySchemaId?: number;
    valueSchemaId?: number;
  };
  registry?: { url: string; authorization?: string; tls: Record<string, string> };
  deployment?: StartingPoint & {
    connector: string;
    kafka: Record<string, string>;
    group: string;
    deadLetterTopic: string | null;
    transactionPrefix: string | null;
    transactionTimeoutMs: number;
    savepoint: number;
  };
  /** For a program that runs once. It is staged in a folder, or in a topic of two partitions. */
  batch?: { origins: Record<string, Origin>; kafka: Record<string, string> } & (
    { folder: string } | { topic: string }
  );
}

/** What a batch run reads as one table: the ends of a topic's partitions that hold records, or files. */
export type Origin =
  | { ends: Position[] }
  | { files: { path: string; name: string }[]; csv?: { delimiter: string; header: boolean } };

/** Where a query reads from when it has no saved offsets. Raising an epoch leaves the saved offsets, or state, behind. */
export interface StartingPoint {
  fromLatest: boolean;
  positions: Position[];
  readEpoch: number;
  stateEpoch: number;
}

export interface TypeTree {
  root: string;
  sql: string;
  children: TypeTree[];
  names?: string[];
  precision?: number;
  scale?: number;
}

export interface Description {
  topics: string[];
  row: TypeTree;
  updates: boolean;
  /** Names the operators that hold state. */
  state: string[];
}

export interface Snapshot {
  path: string;
  id: number;
  savepoint: boolean;
}

/** Heddle's runner, with or without a jar of functions, or a user's own program. */
export type Code = { runner: true; jar: string | null } | { runner: false; jar: string };

const RUNNER_ALONE: Code = { runner: true, jar: null };

export function runnerCall(verb: string, argument: string | Program): Submission {
  return {
    entryClass: 'heddle.Main',
    programArgsList: [verb, typeof argument === 'string' ? argument : JSON.stringify(argument)],
  };
}

/** Runs code on one cluster, having uploaded it if the cluster does not have it, or has lost it. */
export class Runner {
  readonly #flink: FlinkClient;
  readonly #jars: JarStore;
  readonly #inTurn = pLimit(1);
  #digest: string | undefined;

  constructor(flink: FlinkClient, jars: JarStore) {
    this.#flink = flink;
    this.#jars = jars;
  }

  describe(
    program: Program,
    jar: string | null,
    flinkConfiguration: Record<string, string>,
    signal?: AbortSignal,
  ): Promise<Description | { refusal: { path: string[]; messages: string[] } }> {
    return this.#ask(
      { runner: true, jar },
      { ...runnerCall('describe', program), flinkConfiguration },
      signal,
    );
  }

  /** The newest complete checkpoint or savepoint in a folder, which only Flink's own machines may be able to read. */
  locate(folder: string, signal: AbortSignal): Promise<Snapshot | null> {
    return this.#ask(RUNNER_ALONE, runnerCall('locate', folder), signal);
  }

  async discard(folder: string, signal: AbortSignal): Promise<void> {
    await this.#ask(RUNNER_ALONE, runnerCall('discard', folder), signal);
  }

  async plan(code: Code, submission: Submission, signal?: AbortSignal): Promise<string> {
    return this.#flink.plan(await this.#uploaded(code, signal), submission, signal);
  }

  async run(code: Code, launch: Launch, signal?: AbortSignal): Promise<boolean> {
    return this.#flink.run(await this.#uploaded(code, signal), launch, signal);
  }

  async #ask<Answer>(code: Code, submission: Submission, signal: AbortSignal | undefined): Promise<Answer> {
    return JSON.parse(await this.plan(code, submission, signal)) as Answer;
  }

  #uploaded(code: Code, signal: AbortSignal | undefined): Promise<string> {
    return this.#inTurn(async () => {
      this.#digest ??= createHash('sha256')
        .update(await readRunner())
        .digest('hex');
      const digests = [code.runner ? this.#digest : [], code.jar ?? []].flat();
      const name = `heddle-${digests.map((digest) => digest.slice(0, 16)).join('-')}.jar`;
      const known = (await this.#flink.jars(signal)).find((jar) => jar.name === name);
      return known?.id ?? this.#flink.upload(name, await this.#content(code), signal);
    });
  }

  /** Flink puts the jars in a program's lib/ on its class path, so functions need no path on the JobManager. */
  async #content({ runner, jar }: Code): Promise<Uint8Array<ArrayBuffer>> {
    if (jar === null) return readRunner();
    const own = await this.#jars.content(jar);
    if (!runner) return own;
    const parts = { 'lib/runner.jar': await readRunner(), 'lib/functions.jar': own };
    return zipSync(parts, { level: 0 }) as Uint8Array<ArrayBuffer>;
  }
}

function readRunner(): Promise<Buffer<ArrayBuffer>> {
  return readFile(packagePath('dist', 'heddle-runner.jar'));
}
