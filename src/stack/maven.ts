import { createHash } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cached, cachePath } from './cache.ts';
import { run, type Watcher } from './commands.ts';

const DEPENDENCY_PLUGIN = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1';
const JAR_PLUGIN = 'org.apache.maven.plugins:maven-jar-plugin:3.4.2';

/** A folder of files from Maven Central. Coordinates are `group:artifact:version[:type[:classifier]]`. */
export interface MavenBundle {
  name: string;
  /** Fetched alone. A `tar.gz` is unpacked. */
  artifacts?: string[];
  /** Fetched with everything they need at run time. */
  libraries?: string[];
  /** Groups to leave out of `libraries`, because the host already has them. */
  provided?: string[];
  /** ServiceLoader entries, by interface, for plugins that ship without them. */
  services?: Record<string, string>;
}

function pom({ libraries = [], provided = [] }: MavenBundle): string {
  const exclusions = provided.map(
    (group) => `<exclusion><groupId>${group}</groupId><artifactId>*</artifactId></exclusion>`,
  );
  const dependencies = libraries.map((coordinates) => {
    const [group, artifact, version] = coordinates.split(':');
    return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId>
      <version>${version}</version><exclusions>${exclusions.join('')}</exclusions></dependency>`;
  });
  return `<project><modelVersion>4.0.0</modelVersion>
    <groupId>heddle</groupId><artifactId>services</artifactId><version>1</version>
    <build><directory>..</directory><outputDirectory>classes</outputDirectory></build>
    <dependencies>${dependencies.join('')}</dependencies></project>`;
}

async function download(bundle: MavenBundle, folder: string, signal?: AbortSignal): Promise<void> {
  const project = join(folder, 'project');
  const manifests = join(project, 'classes/META-INF/services');
  await mkdir(manifests, { recursive: true });
  await writeFile(join(project, 'pom.xml'), pom(bundle));
  const mvn = (...args: string[]): Promise<string> =>
    run('mvn', ['-B', '-q', '--strict-checksums', ...args], { cwd: project, signal });

  const output = `-DoutputDirectory=${folder}`;
  if (bundle.libraries) await mvn(`${DEPENDENCY_PLUGIN}:copy-dependencies`, '-DincludeScope=runtime', output);
  for (const artifact of bundle.artifacts ?? []) {
    await mvn(`${DEPENDENCY_PLUGIN}:copy`, `-Dartifact=${artifact}`, '-Dmdep.stripVersion', output);
  }
  if (bundle.services) {
    for (const [service, name] of Object.entries(bundle.services)) {
      await writeFile(join(manifests, service), name);
    }
    await mvn(`${JAR_PLUGIN}:jar`);
  }
  await rm(project, { recursive: true });

  for (const archive of (await readdir(folder)).filter((file) => file.endsWith('.tar.gz'))) {
    await run('tar', ['xzf', archive], { cwd: folder, signal });
    await rm(join(folder, archive));
  }
}

/** Returns the bundle's folder in the cache. Await each call before the next: Maven 3.8 does not lock its repository. */
export function fetchBundle(bundle: MavenBundle, { progress, signal }: Watcher = {}): Promise<string> {
  const digest = createHash('sha256').update(JSON.stringify(bundle)).digest('hex').slice(0, 8);
  return cached(cachePath(`${bundle.name}-${digest}`), (staging) => {
    progress?.(`Downloading ${bundle.name} (first run only)`);
    return download(bundle, staging, signal);
  });
}
