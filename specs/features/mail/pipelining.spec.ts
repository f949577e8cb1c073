import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import PostalMime from 'postal-mime';
import { smtpChannel } from '../../../adapters/outbound/smtp/channel.js';
import { replyReader } from '../../../adapters/outbound/smtp/replies.js';
import { parseSettings } from '../../../bin/settings/settings.js';
import { missingService } from '../../support/needs.js';
import { howToGetPostfix, startPostfix } from '../../support/postfix.js';
import { type Script, startScriptedSmtp, startSmtp } from '../../support/smtp.js';
import { until } from '../../support/until.js';

const addresses = (count: number) => Array.from({ length: count }, (_, i) => `u${i}@example.org`);

/** All at once, so that each but the first finds the connections busy. Gives the kinds of the outcomes. */
async function sendAll(
  SMTP_URL: string,
  to: string[],
  {
    connections = 1,
    textFor = (address: string) => `Hello, ${address}`,
    onBug = undefined as (() => string) | undefined,
  } = {},
) {
  const env = { SMTP_URL, MAIL_FROM: 'news@example.org', SMTP_CONNECTIONS: String(connections) };
  const channel = smtpChannel(parseSettings(env).relays[0]);
  const send = async (address: string) => {
    const operation = {
      type: 'mail-send',
      letter: () => ({ messageId: 'id', subject: 'Hi', text: textFor(address) }),
    } as const;
    return (await channel.perform({ address, weight: 1, paid: false, operation })).kind;
  };
  return Promise.all(to.map((address) => send(address).catch(onBug))).finally(channel.close);
}

async function through(script: Script, to: string[], { pipelining = true, query = '', connections = 1 } = {}) {
  const relay = await startScriptedSmtp(script, { pipelining });
  return { kinds: await sendAll(relay.url + query, to, { connections }).finally(relay.close), kept: relay.kept };
}

describe('PIPELINING', () => {
  async function roundTrips(options: object) {
    const said: string[] = [];
    const listen: Script = (stage, { ahead }) => void (stage !== 'body' && said.push(stage, ahead ? ' ' : '|'));
    await through(listen, addresses(2), options);
    return said.join('').split('|').slice(2, -1);
  }

  it("sends a mail's commands together, behind the dot of the one before", async () => {
    assert.deepEqual(await roundTrips({}), ['MAIL RCPT DATA', 'dot MAIL RCPT DATA', 'dot']);
  });

  it('waits for each reply where it is not offered, or is turned off', async () => {
    const oneByOne = ['MAIL', 'RCPT', 'DATA', 'dot', 'MAIL', 'RCPT', 'DATA', 'dot'];
    assert.deepEqual(await roundTrips({ pipelining: false }), oneByOne);
    assert.deepEqual(await roundTrips({ query: '?pipelining=false' }), oneByOne);
  });

  it('fails only the mail that cannot be composed, wherever it stands in the line', async () => {
    for (const pipelining of [true, false]) {
      const relay = await startScriptedSmtp(() => undefined, { pipelining });
      const to = addresses(8);
      const broken = [to[0], to[2], to[3], to[7]];
      const textFor = (address: string) => (broken.includes(address) ? assert.fail('a bug') : 'Hello');
      const kinds = await sendAll(relay.url, to, { textFor, onBug: () => 'bug' }).finally(relay.close);
      assert.deepEqual(
        kinds,
        to.map((address) => (broken.includes(address) ? 'bug' : 'delivered')),
      );
      assert.equal(relay.kept.length, 4);
    }
  });

  it('composes each mail once, and only shortly before it leaves', async () => {
    const composed: string[] = [];
    const composedAtDot: number[] = [];
    const relay = await startScriptedSmtp((stage) => void (stage === 'dot' && composedAtDot.push(composed.length)), {
      pipelining: true,
    });
    const textFor = (address: string) => (composed.push(address), 'Hello');
    await sendAll(relay.url, addresses(10), { textFor }).finally(relay.close);
    assert.deepEqual(composed, addresses(10));
    // The one that ends, the one behind its dot, and one made ready.
    assert.ok(composedAtDot[0] <= 3, String(composedAtDot));
  });

  it('gives each mail the outcome of its own fault, and leaves its neighbours out of it', async () => {
    const faults = [
      ['MAIL', '550 5.1.8 Sender address rejected', 'not-sent'],
      ['MAIL', '421 4.7.0 Try again later', 'slow-down'],
      ['MAIL', 'close', 'not-sent'],
      ['RCPT', '550 5.1.1 User unknown', 'gone'],
      ['RCPT', '450 4.2.0 Greylisted', 'slow-down'],
      ['RCPT', 'close', 'not-sent'],
      ['DATA', '451 4.3.0 Local error', 'slow-down'],
      ['DATA', 'close', 'not-sent'],
      ['dot', '554 5.7.1 Looks like spam', 'rejected'],
      ['dot', '421 4.7.0 Try again later', 'slow-down'],
      ['dot', 'close', 'in-doubt'],
    ];
    const plans = fc.array(fc.option(fc.constantFrom(...faults), { freq: 2 }), { minLength: 2, maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(plans, fc.integer({ min: 1, max: 3 }), async (plan, connections) => {
        const to = addresses(plan.length);
        const script: Script = (stage, context) => {
          const fault = plan[to.indexOf(stage === 'MAIL' ? /<(.*)>/.exec(context.ahead)![1] : context.to)];
          return fault?.[0] === stage ? fault[1] : undefined;
        };
        const { kinds, kept } = await through(script, to, { connections });
        const expected = plan.map((fault) => fault?.[2] ?? 'delivered');
        assert.deepEqual(kinds, expected);
        assert.deepEqual(
          kept.sort(),
          to.filter((_, i) => ['delivered', 'in-doubt'].includes(expected[i])),
        );
      }),
      { numRuns: 40 },
    );
  });

  it('sends no text when a relay refuses the recipient and still says to go ahead', async () => {
    const lax: Script = (stage, { to }) =>
      stage === 'DATA' ? '354 Go' : stage === 'RCPT' && to.startsWith('u1') ? '550 5.1.1 User unknown' : undefined;
    const { kinds, kept } = await through(lax, addresses(3));
    assert.deepEqual([kinds, kept.length], [['delivered', 'gone', 'delivered'], 2]);
  });

  it('sends no text once the replies are out of step', async () => {
    const { kinds, kept } = await through((stage) => (stage === 'MAIL' ? '250 Ok\r\n250 Ok' : undefined), addresses(1));
    assert.deepEqual([kinds, kept], [['not-sent'], []]);
  });

  it('passes over a mail that the relay cannot be given, after STARTTLS and a login', async () => {
    const onAuth = ({ username }, _, done) => done(null, { user: username });
    const relay = await startSmtp({ authOptional: false, onAuth, hideSMTPUTF8: true, size: 200_000 });
    const to = [
      'a@example.org',
      'я@example.org',
      'huge@example.org',
      'b>c@example.org',
      'long@example.org',
      'z@example.org',
    ];
    const textFor = (address: string) => 'x'.repeat({ huge: 300_000, long: 100_000 }[address.slice(0, 4)] ?? 1);
    assert.deepEqual(await sendAll(`smtp://me:secret@127.0.0.1:${relay.port}`, to, { textFor }).finally(relay.close), [
      ...['delivered', 'rejected', 'content-refused', 'rejected', 'delivered', 'delivered'],
    ]);
    assert.deepEqual(
      relay.mails.map(({ recipients, secure, user }) => [recipients[0], secure, user]),
      [to[0], to[4], to[5]].map((address) => [address, true, 'me']),
    );
  });

  it('reads the same replies however their bytes arrive, and keeps no endless one', () => {
    const bytes = Buffer.from('250-a\r\n250 b\r\n\r\n550 Нет ящика\n354\r\n421 By');
    fc.assert(
      fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
        const reader = replyReader();
        const places = [0, ...cuts.sort((a, b) => a - b)];
        const replies = places.flatMap((from, i) => reader.read(bytes.subarray(from, places[i + 1])));
        assert.deepEqual([...replies, reader.rest()], ['250-a\n250 b', '550 Нет ящика', '354', '421 By']);
      }),
    );
    assert.equal(replyReader().read(Buffer.from('250-more\r\n'.repeat(200_000))), undefined);
  });

  it('suits a real Postfix that is strict about it', async function () {
    const settings = {
      default_transport: 'virtual:',
      smtpd_recipient_restrictions: 'check_recipient_access inline:{ {u7@example.org = 550 5.1.1 User unknown} }',
      smtpd_data_restrictions: 'reject_unauth_pipelining',
      smtpd_end_of_data_restrictions: 'reject_unauth_pipelining',
      smtpd_forbid_unauth_pipelining: 'yes',
      smtpd_forbid_bare_newline: 'reject',
    };
    const postfix = (await startPostfix({ settings })) ?? missingService(this, 'Postfix', howToGetPostfix);
    try {
      const to = [...addresses(12), 'анна@example.org'];
      const textFor = (address: string) =>
        `.\n..\nFor ${address}\n.\n${'word '.repeat(address[1] === '3' ? 20_000 : 40)}end`;
      assert.deepEqual(
        await sendAll(postfix.smtpUrl, to, { connections: 2, textFor }),
        to.map((_, i) => (i === 7 ? 'gone' : 'delivered')),
      );
      const folder = join(postfix.maildir, 'new');
      await until(() => readdirSync(folder).length === to.length - 1);
      const mails = await Promise.all(
        readdirSync(folder).map((name) => PostalMime.parse(readFileSync(join(folder, name)))),
      );
      assert.deepEqual(
        Object.fromEntries(mails.map(({ deliveredTo, text }) => [deliveredTo, text!.replaceAll('\r', '').trimEnd()])),
        Object.fromEntries(to.filter((_, i) => i !== 7).map((address) => [address, textFor(address)])),
      );
      assert.doesNotMatch(postfix.log(), /improper command pipelining/);
    } finally {
      await postfix.stop();
    }
  });
});
