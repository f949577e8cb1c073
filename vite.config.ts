import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: here('adapters/inbound/console/web'),
  base: '/',
  logLevel: 'warn',
  build: {
    outDir: here('dist/adapters/inbound/console/web'),
    emptyOutDir: true,
    // The service keeps /assets for uploaded files.
    assetsDir: 'static',
    // The visual editors are about 500 kB, and load only where they are shown.
    chunkSizeWarningLimit: 600,
    modulePreload: { polyfill: false },
  },
});
