import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { connections, measure, type Sender, vestnik } from './campaign.js';
import { median, repeats, spread, table, target, times } from './harness.js';

const count = Number(process.env.VESTNIK_BENCH_MAILS ?? 3000);
const roundTripMs = 20;

/** Vestnik, with the sink behind a link that holds each reply for a round trip, and may hide PIPELINING. */
const distant =
  (pipelining: boolean): Sender =>
  async (port, people) => {
    const link = createServer({ noDelay: true }, (client) => {
      const relay = connect({ host: '127.0.0.1', port, noDelay: true });
      client.on('error', () => relay.destroy()).pipe(relay);
      relay.on('error', () => client.destroy());
      relay.setEncoding('latin1').on('data', (text: string) => {
        setTimeout(() => client.write(pipelining ? text : text.replace('250-PIPELINING\r\n', '')), roundTripMs);
      });
    }).unref();
    await once(link.listen(0, '127.0.0.1'), 'listening');
    return vestnik((link.address() as AddressInfo).port, people);
  };

export async function benchmark(): Promise<void> {
  const paceOf = async (pipelining: boolean) => (await measure(distant(pipelining), count)).pace;
  const runs = await times(repeats, async () => [await paceOf(false), await paceOf(true)]);
  const [without, pipelined] = [0, 1].map((side) =>
    spread(
      runs.map((run) => run[side]),
      0,
    ),
  );
  const ratios = runs.map(([slow, fast]) => fast / slow);
  table(
    [
      `${count} mails, ${connections} connections, a round trip of ${roundTripMs} ms`,
      'Mails a second',
      'Times',
      'Target',
    ],
    [
      ['A relay without PIPELINING', without, '', ''],
      ['A relay with it', pipelined, spread(ratios, 2), target('1.8', median(ratios) >= 1.8)],
    ],
  );
}
