/** The specs run the TypeScript itself, which neither a thread nor a browser can load. */
export const runsFromSource = import.meta.url.endsWith('.ts');

/** A file that only the build has, by its path under dist/. */
export const builtFile = (path: string): URL =>
  new URL(`../../${runsFromSource ? 'dist/' : ''}${path}`, import.meta.url);
