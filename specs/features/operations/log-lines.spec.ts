import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

const writer = new URL('../../../dist/adapters/outbound/observability/line-writer.js', import.meta.url);

describe("the log's lines", () => {
  it('all arrive in order, through a pipe that fills, from a process that exits in the same tick', async () => {
    // Touching `process.stdout` makes the pipe non-blocking, as it is in the service.
    const program = `import { lineWriter } from '${writer}';
      const { write } = lineWriter(process.stdout.fd);
      for (let n = 0; n < 50_000; n++) write('строка ' + n + '\\n');
      write('x'.repeat(300_000) + '\\n');
      write('last');
      process.exit(3);`;
    const child = spawn(process.execPath, ['--input-type=module', '--eval', program]);
    const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    const lines = [...Array.from({ length: 50_000 }, (_, n) => `строка ${n}`), 'x'.repeat(300_000), 'last'];
    assert.ok(output === lines.join('\n'), `${output.length} characters arrived`);
    assert.equal(code, 3);
  });
});
