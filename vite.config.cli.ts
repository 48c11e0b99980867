import { dirname, relative, resolve } from 'node:path';
import { defineConfig, type Plugin } from 'vite';

/** The server and the stack stay as the compiler wrote them, and load only for `serve` and `dev`. */
const compiledElsewhere: Plugin = {
  name: 'compiled-elsewhere',
  enforce: 'pre',
  resolveId(source, importer = '') {
    const path = relative(import.meta.dirname, resolve(importer, '..', source)).replaceAll('\\', '/');
    const [, module] = /^src\/((?:server|stack|platform)\/.*)\.ts$/.exec(path) ?? [];
    return module ? { id: `../${module}.js`, external: true } : null;
  },
};

/** A module that finds files from its own folder finds the same ones from the bundle. */
const ownFolders: Plugin = {
  name: 'own-folders',
  transform(code, id) {
    const folder = JSON.stringify(`/${relative(resolve(import.meta.dirname, 'src/cli'), dirname(id))}`);
    return code.replaceAll('import.meta.dirname', `(import.meta.dirname + ${folder})`);
  },
};

/** Makes one file of the CLI and its libraries: loading their hundreds of modules takes most of a command's time. */
export default defineConfig({
  plugins: [compiledElsewhere, ownFolders],
  ssr: { noExternal: true },
  build: {
    ssr: 'src/cli/main.ts',
    outDir: 'dist/cli',
    reportCompressedSize: false,
    target: 'node20',
    rolldownOptions: { makeAbsoluteExternalsRelative: false, output: { chunkFileNames: '[name].js' } },
  },
});
