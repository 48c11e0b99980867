import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';
import type { Operation } from './src/contract/operation.ts';
import { operations } from './src/contract/operations.ts';

/** The client needs only how to call each operation. Their schemas would be a quarter of the first page's script. */
const routesOnly: Plugin = {
  name: 'routes-only',
  load(id) {
    if (!id.endsWith('/src/contract/operations.ts')) return null;
    const routes = Object.entries<Operation>(operations).map(
      ([name, { method, path, upload, stream, download }]) => [
        name,
        { method, path, upload, stream, download },
      ],
    );
    return `export const operations = ${JSON.stringify(Object.fromEntries(routes))};`;
  },
};

export default defineConfig({
  root: 'src/console',
  // The server may be under a base path that is not known here.
  base: './',
  plugins: [routesOnly, react()],
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    // The content security policy allows files from the server alone, so nothing may become a data: URL.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1200,
    // React Flow's dependencies carry directives for React's compiler, which mean nothing in a bundle.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { host: '127.0.0.1', proxy: { '/api/': { target: 'http://127.0.0.1:8080', changeOrigin: false } } },
});
