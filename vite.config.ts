import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: 'src/console',
  // The server may be under a base path that is not known here.
  base: './',
  plugins: [react()],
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
