import fc from 'fast-check';
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { historyAt } from './batch.js';
import { histories } from './history.js';
import { live } from './live.js';
import { plantedBugs } from './planted.js';
import { required } from './reach.js';
import { applyEdit, describeFailure, root, runHistories } from './run.js';
import { traceOf } from './trace.js';

describe('the simulation', () => {
  it('keeps the guarantee through 2,000 histories, which reach every action, fault and outcome', async function () {
    this.timeout(20 * 60_000);
    const { clean, reach, failure } = await runHistories({ seed: 1, histories: 2000, workers: 2 });
    assert.equal(failure, undefined, failure && describeFailure(failure));
    assert.equal(clean, 2000);
    assert.deepEqual(
      required.filter((name) => !reach[name]),
      [],
      'never reached',
    );
  });

  it('plays a history the same way every time', async () => {
    for (const history of fc.sample(histories, { seed: 2, numRuns: 15, unbiased: true })) {
      const traces: string[] = [];
      while (traces.length < 2) await live(history, (stage) => traces.push(traceOf(stage)));
      assert.equal(traces[0], traces[1]);
    }
  });

  it('tells the same story from a seed and a path in a new process', async () => {
    const [seed, path] = [-7, '12'];
    let trace = '';
    await live(historyAt(seed, path), (stage) => (trace = traceOf(stage)));
    const args = ['--import', 'tsx', 'specs/simulation/main.ts', `--seed=${seed}`, `--path=${path}`];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: root });
    assert.ok(trace.includes('>>'), 'the history sends something');
    assert.equal(stdout.split('\n').slice(1, -2).join('\n'), trace);
  });

  it('catches a planted bug, and finds the shrunk history again from its seed and path', async function () {
    this.timeout(5 * 60_000);
    const { edits, caughtAs } = plantedBugs.find(({ name }) => name === 'do not flag a repeat')!;
    const { failure } = await runHistories({ seed: 1, histories: 500, edits });
    assert.match(failure?.message ?? 'nothing failed', caughtAs);
    assert.deepEqual(historyAt(failure!.seed, failure!.path), failure!.history);
  });

  it('can still plant each of its bugs', () => {
    for (const edit of plantedBugs.flatMap(({ edits }) => edits)) {
      const source = readFileSync(join(root, edit.file), 'utf8');
      assert.notEqual(applyEdit(source, edit), source);
    }
  });
});
