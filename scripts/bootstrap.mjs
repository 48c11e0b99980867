// Installs the packages and builds Heddle, each only if its inputs have changed. It runs before anything is
// installed, so it uses nothing but Node. The build checks for Java and Maven, and the stack for MongoDB.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Node 20.19 or newer is needed, and this is ${process.version}: see https://nodejs.org.`);
  process.exit(3);
}
process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const STAMP = 'dist/.inputs';

function npm(...args) {
  const { status } = spawnSync('npm', args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}

/** npm writes its own lock file into node_modules when an install has finished. */
function isInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

function buildInputs() {
  const sources = ['src', 'transforms/runner/src'].flatMap((dir) =>
    readdirSync(dir, { recursive: true }).map((path) => join(dir, path)),
  );
  const settings = readdirSync('.').filter((name) => /^(package|tsconfig|vite\.config)/.test(name));
  const files = [...sources, ...settings, 'transforms/runner/pom.xml'].filter((path) =>
    statSync(path).isFile(),
  );
  const hash = createHash('sha256');
  for (const path of files) hash.update(path).update(readFileSync(path));
  return hash.digest('hex');
}

if (!isInstalled()) {
  console.error('Installing packages');
  // The `prepare` script is this file.
  npm('ci', '--include=dev', '--ignore-scripts', '--loglevel=error');
}

const inputs = buildInputs();
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== inputs) {
  console.error('Building Heddle');
  rmSync('dist', { recursive: true, force: true });
  npm('run', '--silent', 'build');
  // Written last, so that an interrupted build runs again.
  writeFileSync(STAMP, inputs);
}
