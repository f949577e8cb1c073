import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { tempDir } from '../support/app.js';
import { reservePort } from '../support/ports.js';
import { runVestnik, serveVestnik, spawnVestnik } from '../support/process.js';
import { until } from '../support/until.js';

/** Fetches a page and the scripts and styles that it names. */
async function assertWhole(url: string) {
  const page = await fetch(url);
  assert.equal(page.status, 200, url);
  const files = [...(await page.text()).matchAll(/(?:src|href)="([^"]+\.(?:js|css))"/g)];
  assert.ok(files.length > 0, url);
  for (const [, file] of files) assert.equal((await fetch(new URL(file, url))).status, 200, file);
}

// CI runs this again on the packed file, installed with no development dependency.
describe('the program as it is installed', () => {
  let env: Record<string, string>;
  beforeEach(() => void (env = { VESTNIK_DATA_DIR: tempDir(), VESTNIK_PORT: '0' }));
  afterEach(() => rmSync(env.VESTNIK_DATA_DIR, { recursive: true }));

  it('tells its version', async () => {
    assert.equal(
      (await runVestnik(['--version'], env)).stdout.trim(),
      JSON.parse(readFileSync('package.json', 'utf8')).version,
    );
  });

  it("gives an example in each command's help", async () => {
    const { stdout } = await runVestnik(['--help'], env);
    const commands = [...stdout.split('Commands:')[1].matchAll(/^ {2}([\w-]+)/gm)]
      .map(([, name]) => name)
      .filter((name) => name !== 'help');
    assert.ok(commands.length >= 13);
    for (const name of commands)
      assert.match((await runVestnik([name, '--help'], env)).stdout, /Examples?:\n.*vestnik /, name);
  });

  it('serves the console and the API reference', async () => {
    const service = await serveVestnik(env);
    try {
      for (const path of ['/', '/docs']) await assertWhole(service.url + path);
      assert.ok((await service.ok('GET', '/openapi.json')).paths['/api/v1/broadcasts']);
    } finally {
      assert.equal(await service.stop(), 0);
    }
  });

  it('runs the demo', async () => {
    const { child, output, exited } = spawnVestnik(['demo'], { ...env, VESTNIK_PORT: String(await reservePort()) });
    try {
      await assertWhole((await until(() => /http:\S+(?=\n)/.exec(output.stdout), 'the demo to print its address'))[0]);
    } finally {
      child.kill();
    }
    assert.equal(await exited, 0, output.stderr);
  });

  it('declares every package that its build imports', () => {
    const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
    const imported = new Set<string>();
    for (const file of readdirSync('dist', { recursive: true, encoding: 'utf8' })) {
      if (!file.endsWith('.js') || file.includes('console/web')) continue;
      const source = readFileSync(`dist/${file}`, 'utf8');
      for (const [, name] of source.matchAll(
        /(?:from |import\(|(?:url\)\.|: )resolve\()'((?:@[\w-]+\/)?\w[\w-]*)[/']/g,
      ))
        imported.add(name);
    }
    assert.deepEqual([...imported].sort(), Object.keys(dependencies).sort());
  });
});
