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
    modulePreload: { polyfill: false },
  },
});
