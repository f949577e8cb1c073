import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { promisify } from 'node:util';
import { reservePort } from './ports.js';

describe('a reserved port', () => {
  it('can be bound again and again', async () => {
    const port = await reservePort();
    for (let round = 0; round < 2; round++) {
      const server = createServer().listen(port, '127.0.0.1');
      await once(server, 'listening');
      await once(server.close(), 'close');
    }
  });

  it('goes to no other process, though nothing listens on it', async () => {
    const port = await reservePort();
    const helper = JSON.stringify(new URL('ports.ts', import.meta.url));
    const script = `import(${helper}).then(({ reservePort }) => reservePort(() => ${port}))`;
    await assert.rejects(promisify(execFile)(process.execPath, ['--import', 'tsx', '-e', script]), /EADDRINUSE/);
  });

  it('is never one that a program listens on', async () => {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const taken = reservePort(() => (server.address() as AddressInfo).port);
    await assert.rejects(taken, { code: 'EADDRINUSE' }).finally(() => server.close());
  });
});
