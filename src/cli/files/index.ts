import type { Readable } from 'node:stream';
import type { Document } from '../../contract/apply.ts';
import { jobKind } from '../../contract/jobs/job.ts';
import { resourceKinds } from '../../contract/kinds.ts';
import { pointerKeys } from '../../contract/problem.ts';
import { isTransform, JarConfig, SqlConfig } from '../../contract/transforms.ts';
import { CliError } from '../failure.ts';
import { findFiles, formatOf, type Format } from './find.ts';
import type { ConnectorDefaults } from './foreign.ts';
import { parseJson } from './json.ts';
import { parseProperties } from './properties.ts';
import { resourcesIn } from './recognise.ts';
import { displayName, readText } from './text.ts';
import { describePlace, FileError, placeOf, textAt, type MapNode, type Node } from './tree.ts';
import { valueOf, type Environment, type TypeSchema } from './values.ts';
import { parseYaml } from './yaml.ts';

export interface FileResource {
  kind: string;
  name: string;
  document: Document;
  /** The file, line and key that a JSON pointer into `document` came from. */
  locate: (pointer: string) => string;
}

export interface ReadOptions extends ConnectorDefaults {
  env: Environment;
  stdin?: Readable;
  /** For standard input and for files whose extension does not tell. */
  format?: Format;
  /** Reads kinds and names alone, so that no secret has to be in the environment. */
  namesOnly?: boolean;
}

const parsers = { yaml: parseYaml, json: parseJson, properties: parseProperties };

/** Every resource in the files and folders. If any is at fault, it throws the faults of them all. */
export async function readResources(paths: readonly string[], options: ReadOptions): Promise<FileResource[]> {
  const resources = new Map<string, FileResource>();
  const faults: Error[] = [];
  for (const path of await findFiles(paths)) {
    try {
      const roots = await parseFile(path, options);
      for (const node of roots.flatMap((root) => resourcesIn(root, options))) {
        const resource = toResource(node, options, faults);
        const identity = `${resource.kind} ${resource.name}`;
        const earlier = resources.get(identity);
        if (earlier) faults.push(new FileError(node.place, `${identity} is also at ${earlier.locate('')}`));
        else resources.set(identity, resource);
      }
    } catch (error) {
      if (!(error instanceof FileError || error instanceof CliError)) throw error;
      faults.push(error);
    }
  }
  if (faults.length > 0) {
    const details = faults.map((fault) => fault.message);
    throw new CliError('invalid', 'The input is not valid. Nothing was changed.', { details });
  }
  return [...resources.values()];
}

/** The documents of one file. Without a known format, text that opens with a bracket is JSON, and any other YAML. */
export async function parseFile(
  path: string,
  options: Pick<ReadOptions, 'stdin' | 'format'>,
): Promise<Node[]> {
  const file = displayName(path);
  const text = (await readText(path, options.stdin)).replace(/\r\n?/g, '\n');
  // A failed export or template leaves one, and pruning would delete what it held.
  if (text.trim() === '') throw new CliError('invalid', `${file} is empty.`);
  const format = formatOf(path) ?? options.format ?? (/^\s*[[{]/.test(text) ? 'json' : 'yaml');
  try {
    return parsers[format](file, text);
  } catch (error) {
    if (error instanceof RangeError) throw new FileError({ file, line: 1, path: [] }, 'is nested too deeply');
    throw error;
  }
}

/** A transform's config has types of its own, where a connector's is all text. */
function schemasOf(kind: string, node: MapNode): TypeSchema[] {
  const schemas = resourceKinds.filter((known) => known.kind === kind).map(({ spec }) => spec as TypeSchema);
  if (kind !== jobKind.kind || !isTransform(valueOf(node, [], {}, []) as object)) return schemas;
  const connectorConfig = { oneOf: [SqlConfig, JarConfig] as TypeSchema[] };
  return schemas.map(({ properties }) => ({ properties: { ...properties, connectorConfig } }));
}

function toResource(node: MapNode, { env, namesOnly }: ReadOptions, faults: Error[]): FileResource {
  const kind = textAt(node, 'kind') ?? '';
  if (!textAt(node, 'name')) throw new FileError(placeOf(node, ['name']), 'is required');
  const wanted = namesOnly
    ? { ...node, entries: new Map([...node.entries].filter(([key]) => key === 'name')) }
    : node;
  const document = valueOf(wanted, schemasOf(kind, node), env, faults) as Document;
  const locate = (pointer: string): string => describePlace(placeOf(node, pointerKeys(pointer)));
  return { kind, name: document.name as string, document, locate };
}
