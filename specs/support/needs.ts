import { existsSync } from 'node:fs';
import { join } from 'node:path';

const announce = (text: string) => console.warn(`\n  !!! SKIPPED: ${text}\n`);

/** The path of a public sample, or undefined after a loud notice. The samples are optional, in CI too. */
export function publicData(name: string): string | undefined {
  const folder = process.env.VESTNIK_TEST_DATA;
  if (folder && existsSync(join(folder, name))) return join(folder, name);
  announce(`${name} was not found; set VESTNIK_TEST_DATA to the folder of public samples`);
  return undefined;
}

/** Call from a `before` hook when a suite's service is missing: skips loudly, or fails in CI. */
export function missingService(context: Mocha.Context, service: string, howToGetIt: string): never {
  if (process.env.CI === 'true') throw new Error(`${service} is required in CI: ${howToGetIt}`);
  announce(`${service} is missing: ${howToGetIt}`);
  context.skip();
}
