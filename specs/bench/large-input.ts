import { setTimeout as sleep } from 'node:timers/promises';
import { apiToken } from '../support/api.js';
import { median, repeats, spread, table, target, timed, times, withBench } from './harness.js';

const paragraph =
  '<tr><td><p>Hello, {{name}}. Some <b>news</b>, and <a href="https://example.org/a">a link</a>.</p></td></tr>';
const filled = (piece: string, bytes: number) => piece.repeat(Math.floor(bytes / JSON.stringify(piece).length));

/** Each run differs, so that none is answered from memory. */
const requests: Record<string, (run: number) => [path: string, status: number, content: object]> = {
  'Preview of 690 kB of HTML': (run) => [
    '/previews/email',
    200,
    { subject: `${run}`, html: `<table>${filled(paragraph, 690_000)}</table>` },
  ],
  'Preview of 190 kB of Markdown': (run) => [
    '/previews/email',
    200,
    {
      subject: `${run}`,
      markdown: filled('Hello, {{name}}. Some **news**, and [a link](https://example.org/a).\n\n', 190_000),
    },
  ],
  'The densest Markdown that is laid out without a thread': (run) => [
    '/previews/email',
    200,
    { subject: `${run}`, markdown: '- *a*\n'.repeat(830) },
  ],
  'Preview of 65,000 placeholders': (run) => [
    '/previews/email',
    200,
    { subject: `${run}`, html: '{{name}}, '.repeat(65_000) },
  ],
  'A 10,000-character field, named 19,000 times, by mail': (run) => [
    '/previews/email',
    422,
    { subject: `${run}`, html: '{{a}}'.repeat(19_000) },
  ],
  'The same by Telegram': (run) => ['/previews', 422, { text: run + '{{a}}'.repeat(19_000) }],
  '150,000 empty rows of buttons': () => ['/previews', 400, { text: 'Hi', buttons: Array(150_000).fill([]) }],
  '14,000 empty rows, just within the limit on values': () => [
    '/previews',
    400,
    { text: 'Hi', buttons: Array(14_000).fill([]) },
  ],
};

/** The sender shares its thread with the API, so the slowest of many trivial requests shows how long it was held. */
export async function benchmark() {
  const rows: string[][] = [];
  await withBench('SQLite', {}, {}, async (bench) => {
    const { url, ok } = await bench.serve();
    await ok('POST', '/subscribers', { id: 'anna', name: 'Anna', telegramId: 1, fields: { a: 'x'.repeat(10_000) } });
    const headers = { authorization: `Bearer ${apiToken}`, 'content-type': 'application/json' };
    const ping = async () => (await timed(async () => (await fetch(`${url}/nothing`)).arrayBuffer())).ms;
    await ping();

    for (const [name, requestOf] of Object.entries(requests)) {
      const runs = await times(repeats, async (run) => {
        const [path, status, content] = requestOf(run);
        const body = JSON.stringify({ subscriberId: 'anna', content });
        let [heldMs, answered] = [0, false];
        const answer = timed(async () => {
          const response = await fetch(`${url}/api/v1${path}`, { method: 'POST', headers, body });
          await response.arrayBuffer();
          return response.status;
        }).finally(() => (answered = true));
        for (let pings = 0; !answered && pings < 10_000; pings++) {
          heldMs = Math.max(heldMs, await ping());
          await sleep(2);
        }
        const { value, ms } = await answer;
        if (value !== status) throw new Error(`${name} was answered ${value}, not ${status}`);
        return { heldMs, ms };
      });
      const held = runs.map(({ heldMs }) => heldMs);
      rows.push([
        name,
        spread(
          runs.map(({ ms }) => ms),
          0,
        ),
        spread(held, 0),
        target('100 ms', median(held) <= 100),
      ]);
    }
  });
  table(['Request', 'Answered in, ms', 'Thread held, ms', 'Target'], rows);
}
