import { mkdir, rename, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import type { ClientOptions } from '../client/index.ts';
import { CliError } from './failure.ts';
import { readText } from './files/text.ts';
import { asMap, FileError, placeOf, textAt, type MapNode } from './files/tree.ts';
import type { Environment } from './files/values.ts';
import { parseYaml } from './files/yaml.ts';
import { serialise } from './output/serialise.ts';

const DEFAULT_URL = 'http://127.0.0.1:8080';

/** A named server. It says where its token is kept, and never holds the token itself. */
export interface Context {
  name: string;
  url: string;
  tokenEnv?: string;
  tokenFile?: string;
}

export interface Contexts {
  current?: string;
  contexts: Context[];
}

function contextsPath(env: Environment): string {
  return env.HEDDLE_CONTEXTS_FILE || join(envPaths('heddle', { suffix: '' }).config, 'contexts.yaml');
}

export async function loadContexts(env: Environment): Promise<Contexts> {
  const path = contextsPath(env);
  const [document] = existsSync(path) ? parseYaml(path, await readText(path)) : [];
  if (!document) return { contexts: [] };
  const root = asMap(document);
  const list = root.entries.get('contexts');
  if (list?.type !== 'list') throw new FileError(placeOf(root, ['contexts']), 'must be a list');
  return { current: textAt(root, 'current'), contexts: list.items.map(asMap).map(toContext) };
}

function toContext(map: MapNode): Context {
  const [name, url, tokenEnv, tokenFile] = ['name', 'url', 'tokenEnv', 'tokenFile'].map((key) =>
    textAt(map, key),
  );
  if (!name || !url) throw new FileError(map.place, 'needs a name and a url');
  return { name, url, tokenEnv, tokenFile };
}

export async function saveContexts(env: Environment, contexts: Contexts): Promise<void> {
  const path = contextsPath(env);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.new`, serialise(contexts, 'yaml'));
  await rename(`${path}.new`, path);
}

export function findContext({ contexts }: Contexts, name: string): Context {
  const context = contexts.find((candidate) => candidate.name === name);
  if (context) return context;
  const names = contexts.map((known) => known.name).join(', ');
  const hint = names ? `The contexts are: ${names}.` : 'Add one with `heddle context set`.';
  throw new CliError('invalid', `There is no context ${name}.`, { hint });
}

/**
 * The server to call: a flag's, else the environment's, else the current context's, else the local one.
 * A context uses its own token alone, so that HEDDLE_TOKEN never goes to a server that it was not meant for.
 */
export async function chooseServer(
  flags: { url?: string; context?: string },
  env: Environment,
): Promise<ClientOptions> {
  const url = flags.url ?? (flags.context === undefined ? env.HEDDLE_URL || undefined : undefined);
  if (url === undefined) {
    const contexts = await loadContexts(env);
    const name = flags.context ?? (env.HEDDLE_CONTEXT || contexts.current);
    if (name !== undefined) return serverOf(findContext(contexts, name), env);
  }
  const tokenEnv = env.HEDDLE_TOKEN ? 'HEDDLE_TOKEN' : undefined;
  return serverOf({ url: url ?? DEFAULT_URL, tokenEnv, tokenFile: env.HEDDLE_TOKEN_FILE }, env);
}

async function serverOf(
  { url, tokenEnv, tokenFile }: Omit<Context, 'name'>,
  env: Environment,
): Promise<ClientOptions> {
  if (!tokenEnv && !tokenFile) return { url: checkedUrl(url) };
  const token = (tokenEnv ? env[tokenEnv] : await readText(tokenFile ?? ''))?.trim();
  if (!token || !/^[ -~]+$/.test(token)) {
    throw new CliError('environment', `${tokenEnv ?? tokenFile} does not hold a token on one line.`);
  }
  return { url: checkedUrl(url), token };
}

export function checkedUrl(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed && /^https?:$/.test(parsed.protocol) && !parsed.username && !parsed.password) return url;
  throw new CliError(
    'invalid',
    "The server's URL must start with http:// or https://, and hold no password.",
  );
}
