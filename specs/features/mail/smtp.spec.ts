import fc from 'fast-check';
import assert from 'node:assert/strict';
import os from 'node:os';
import { mock } from 'node:test';
import PostalMime from 'postal-mime';
import { smtpChannel, type SmtpChannel } from '../../../adapters/outbound/smtp/channel.js';
import { compose } from '../../../adapters/outbound/smtp/compose.js';
import { parseRelay } from '../../../adapters/outbound/smtp/relay.js';
import type { Letter, MailSend } from '../../../application/ports/mail-operation.js';
import { parseSettings } from '../../../bin/settings/settings.js';
import { gmailQuota, mailRuLimit, perConnection } from '../../support/relays.js';
import { headerOf, type Script, type Stage, startScriptedSmtp, startSmtp } from '../../support/smtp.js';
import { until } from '../../support/until.js';

describe('the SMTP channel', () => {
  const open: { close: () => unknown }[] = [];
  const closing = <T extends { close: () => unknown }>(thing: T) => (open.push(thing), thing);
  afterEach(async () => {
    while (open.length > 0) await open.pop()!.close();
  });

  const channelTo = (SMTP_URL: string, env = {}) =>
    closing(smtpChannel(parseSettings({ SMTP_URL, MAIL_FROM: 'News <news@example.org>', ...env }).relays[0]));

  const send = (
    channel: SmtpChannel,
    address = 'anna@example.org',
    { attachments, ...parts }: Partial<Letter & MailSend> = {},
  ) =>
    channel.perform({
      address,
      weight: 1,
      paid: false,
      operation: {
        type: 'mail-send',
        attachments,
        letter: () => ({ messageId: 'id', subject: 'Hi', text: 'Hello', ...parts }),
      },
    });

  const at =
    (wanted: Stage, action: string): Script =>
    (stage) =>
      stage === wanted ? action : undefined;

  for (const pipelining of [true, false]) {
    for (const how of ['close', 'reset']) {
      it(`tells a ${how} before the final dot from one after it${pipelining ? ', when pipelining' : ''}`, async () => {
        for (const stage of ['greeting', 'EHLO', 'MAIL', 'RCPT', 'DATA', 'dot'] as const) {
          const relay = closing(await startScriptedSmtp(at(stage, how), { pipelining }));
          const { kind } = await send(channelTo(relay.url));
          assert.deepEqual(
            [stage, kind, relay.kept.length],
            stage === 'dot' ? [stage, 'in-doubt', 1] : [stage, 'not-sent', 0],
          );
        }
      });
    }
  }

  it('knows that a mail cut off in its body was not sent', async () => {
    const relay = closing(await startScriptedSmtp(at('body', 'reset')));
    assert.equal((await send(channelTo(relay.url), undefined, { text: 'Я'.repeat(6_000_000) })).kind, 'not-sent');
  });

  it('gives up on silence, and leaves the log time to settle a doubt', async () => {
    const env = { SMTP_TIMEOUT_MS: '700', POSTFIX_LOG: 'mail.log' };
    const outcomes = await Promise.all(
      (['greeting', 'RCPT', 'dot'] as const).map(async (stage) =>
        send(channelTo(closing(await startScriptedSmtp(at(stage, 'silence'))).url, env)),
      ),
    );
    assert.deepEqual(
      outcomes.map(({ kind }) => kind),
      ['not-sent', 'not-sent', 'in-doubt'],
    );
    assert.equal((outcomes[2] as { resendAfterMs: number }).resendAfterMs, 15_000);
  });

  const replies: [Stage, string, object][] = [
    ['RCPT', '550 5.1.1 <anna@example.org>: Recipient address rejected: User unknown', { kind: 'gone' }],
    ['RCPT', '550 No such user anna', { kind: 'gone' }],
    ['RCPT', '552 5.2.2 Mailbox full', { kind: 'rejected', explained: true }],
    ['RCPT', '554 5.7.1 <anna@example.org>: Relay access denied', { kind: 'not-sent' }],
    ['RCPT', '454 4.7.1 <anna@example.org>: Relay access denied', { kind: 'not-sent' }],
    ['RCPT', '550 relay not permitted', { kind: 'not-sent' }],
    [
      'RCPT',
      '550 5.1.1 Your IP is on a blocklist',
      { kind: 'rejected', reason: { code: 'relay-refused', detail: '550 5.1.1 Your IP is on a blocklist' } },
    ],
    ['RCPT', '550 5.1.1 <ratelimit@example.org>: User unknown', { kind: 'gone' }],
    [
      'RCPT',
      '450 4.2.1 The user is receiving mail at a rate that is too high',
      { kind: 'slow-down', recipientOnly: true },
    ],
    [
      'RCPT',
      '550 Domain example.org has exceeded the max emails per hour',
      { kind: 'slow-down', recipientOnly: false },
    ],
    ['dot', mailRuLimit, { kind: 'slow-down', recipientOnly: false }],
    ['dot', '454 Throttling failure: Maximum sending rate exceeded', { kind: 'slow-down', recipientOnly: false }],
    ['dot', '454 Throttling failure: Daily message quota exceeded', { kind: 'not-sent' }],
    ['DATA', gmailQuota, { kind: 'not-sent' }],
    [
      'dot',
      '554 Message rejected: Email address is not verified. These failed: anna@example.org',
      { kind: 'not-sent' },
    ],
    ['dot', '550 The from address does not match a verified Sender Identity', { kind: 'not-sent' }],
    ['RCPT', '450 4.2.0 <anna@example.org>: Greylisted', { kind: 'slow-down', recipientOnly: true }],
    ['RCPT', '452 4.2.2 Over quota', { kind: 'slow-down', recipientOnly: true }],
    ['RCPT', '450 4.7.1 Error: too much mail from 127.0.0.1', { kind: 'slow-down', recipientOnly: false }],
    ['RCPT', '452 4.3.1 Insufficient system storage', { kind: 'slow-down', recipientOnly: false }],
    ['RCPT', '553 5.7.1 <news@example.org>: Sender address rejected: not owned by user', { kind: 'not-sent' }],
    ['MAIL', '421 4.7.0 Try again later', { kind: 'slow-down', recipientOnly: false }],
    ['MAIL', '530 5.7.0 Authentication required', { kind: 'not-sent' }],
    ['MAIL', '550 5.1.0 No such sender', { kind: 'not-sent' }],
    ['MAIL', '552 5.3.4 Message size exceeds fixed limit', { kind: 'content-refused' }],
    ['DATA', '550 5.7.1 Data command rejected: Access denied', { kind: 'rejected', explained: false }],
    ['DATA', '450 4.2.0 Greylisted', { kind: 'slow-down', recipientOnly: true }],
    ['DATA', '451 4.3.0 Local error', { kind: 'slow-down', recipientOnly: false }],
    ['DATA', '530 5.7.0 Authentication required', { kind: 'not-sent' }],
    ['greeting', '554 No service', { kind: 'not-sent' }],
    ['dot', '550 5.7.26 Authentication is required for this domain', { kind: 'rejected', explained: false }],
    ['dot', '553 5.1.8 Sender address rejected: Domain not found', { kind: 'not-sent' }],
    ['dot', '451 4.3.0 Queue file write error', { kind: 'slow-down', recipientOnly: false }],
    [
      'dot',
      '554-5.7.1 Looks like spam\r\n554 5.7.1 id=4Xk9pQ27zzA1',
      { kind: 'rejected', reason: { code: 'relay-refused', detail: '554 5.7.1 Looks like spam' } },
    ],
  ];
  for (const [stage, reply, expected] of replies) {
    it(`takes ${JSON.stringify(reply)} at ${stage} as ${Object.values(expected)[0]}, and stores no address`, async () => {
      const outcome = await send(channelTo(closing(await startScriptedSmtp(at(stage, reply))).url));
      assert.deepEqual(outcome, { ...outcome, ...expected });
      assert.doesNotMatch(JSON.stringify(outcome), /anna|@/);
    });
  }

  it('reuses its connections, and opens no more than it may', async () => {
    const relay = closing(await startScriptedSmtp(() => undefined));
    const channel = channelTo(relay.url, { SMTP_CONNECTIONS: '3' });
    await Promise.all(Array.from({ length: 20 }, (_, i) => send(channel, `u${i}@example.org`)));
    assert.equal(new Set(relay.kept).size, 20);
    assert.ok(relay.connections() <= 3);
    await until(() => channel.neededInFlight() === 6, 'an idle pool to ask for twice its size');
  });

  it('goes on over a new connection when a used one is dropped', async () => {
    let mails = 0;
    const relay = closing(
      await startScriptedSmtp((stage) => (stage === 'MAIL' && ++mails === 2 ? 'close' : undefined)),
    );
    const channel = channelTo(relay.url);
    assert.deepEqual(
      [(await send(channel)).kind, (await send(channel)).kind, relay.kept.length],
      ['delivered', 'delivered', 2],
    );
  });

  for (const reply of [undefined, '451 4.7.0 Too many messages for this session']) {
    it(`reconnects at once when a connection has carried enough (${reply ?? 421})`, async () => {
      const relay = closing(await startScriptedSmtp(perConnection(5, reply)));
      const channel = channelTo(relay.url, { SMTP_CONNECTIONS: '2' });
      const outcomes = await Promise.all(Array.from({ length: 40 }, (_, i) => send(channel, `u${i}@example.org`)));
      assert.deepEqual(new Set(outcomes.map(({ kind }) => kind)), new Set(['delivered']));
      assert.deepEqual([relay.kept.length, new Set(relay.kept).size], [40, 40]);
    });
  }

  it('slows down when a new connection gets 421 too', async () => {
    const relay = closing(
      await startScriptedSmtp((stage) => (stage === 'MAIL' && relay.kept.length > 0 ? '421 Try later' : undefined)),
    );
    const channel = channelTo(relay.url);
    assert.deepEqual(
      [(await send(channel)).kind, (await send(channel)).kind, relay.connections()],
      ['delivered', 'slow-down', 2],
    );
  });

  it('gives a mailbox that is not ASCII only to a relay that offers SMTPUTF8', async () => {
    const modern = closing(await startSmtp());
    assert.equal((await send(channelTo(modern.url), 'анна@example.org')).kind, 'delivered');
    assert.deepEqual(modern.mails[0].recipients, ['анна@example.org']);

    const old = closing(await startSmtp({ hideSMTPUTF8: true }));
    const channel = channelTo(old.url);
    const reason = { code: 'relay-ascii-only' };
    assert.deepEqual(await send(channel, 'анна@example.org'), { kind: 'rejected', reason, explained: true });
    const from = { name: '', address: 'вести@example.org' };
    assert.deepEqual(await send(channel, undefined, { from }), { kind: 'content-refused', reason });
    assert.equal((await send(channel, 'anna@почта.рф')).kind, 'delivered');
    assert.equal(old.mails.length, 1);
  });

  it('gives a full host name in EHLO, even from a container', async () => {
    const said = [];
    const relay = closing(await startScriptedSmtp((stage, { line }) => void (stage === 'EHLO' && said.push(line))));
    for (const [machine, query, VESTNIK_PUBLIC_URL] of [
      ['3f9c2a1b', '', 'https://vestnik.example.org:8443/app'],
      ['localhost.localdomain', '', 'http://192.0.2.7'],
      ['mail.example.net', '', 'https://vestnik.example.org'],
      ['mail.example.net', '?name=out.example.org', ''],
    ]) {
      const hostname = mock.method(os, 'hostname', () => machine);
      const channel = channelTo(relay.url + query, { VESTNIK_PUBLIC_URL });
      hostname.mock.restore();
      await channel.probe();
    }
    assert.deepEqual(
      said,
      ['vestnik.example.org', 'example.org', 'mail.example.net', 'out.example.org'].map((name) => `EHLO ${name}`),
    );
  });

  it('keeps to the connections that the relay allows', async () => {
    const relay = closing(
      await startScriptedSmtp((stage, { open }) =>
        stage === 'greeting' && open > 1 ? '421 4.7.0 Too many connections' : undefined,
      ),
    );
    const channel = channelTo(relay.url);
    await send(channel);
    const outcomes = await Promise.all(Array.from({ length: 12 }, () => send(channel)));
    assert.deepEqual(new Set(outcomes.map(({ kind }) => kind)), new Set(['delivered']));
  });

  const onAuth = ({ username, password }, _, done) =>
    password === 'p@ss:/w%rd' ? done(null, { user: username }) : done(new Error('Invalid login'));
  const login = `me%40example.org:${encodeURIComponent('p@ss:/w%rd')}`;

  for (const secure of [false, true]) {
    it(`logs in over ${secure ? 'smtps://' : 'STARTTLS'}`, async () => {
      const { port, mails } = closing(await startSmtp({ secure, authOptional: false, onAuth }));
      const channel = channelTo(`${secure ? 'smtps' : 'smtp'}://${login}@127.0.0.1:${port}`);
      assert.deepEqual(await channel.probe(), { up: true });
      await send(channel);
      assert.deepEqual([mails[0].secure, mails[0].user], [true, 'me@example.org']);
    });
  }

  it('sends nothing with a wrong password, an unproven certificate, or no TLS where it is required', async () => {
    const strict = closing(await startSmtp({ authOptional: false, onAuth }));
    const plain = closing(await startSmtp({ disabledCommands: ['STARTTLS'] }));
    for (const [url, cause] of [
      [`smtp://me:wrong@127.0.0.1:${strict.port}`, /535/],
      [`smtp://${login}@127.0.0.1:${strict.port}?tls.rejectUnauthorized=true`, /certificate/],
      [`${plain.url}?requireTLS=true`, /^5\d\d/],
    ] as const) {
      const outcome = await send(channelTo(url));
      assert.equal(outcome.kind, 'not-sent');
      assert.match((outcome as { reason: { detail: string } }).reason.detail, cause);
    }
    assert.equal(strict.mails.length + plain.mails.length, 0);
  });

  it('carries any text unchanged', async () => {
    const relay = closing(await startSmtp());
    const plain = (part = '') => part.replaceAll('\r\n', '\n').trim();
    const from = { name: 'Отдел "А", продажи', address: 'sales@example.org' };
    for (const [subject, text] of [
      ['Привет 👋 '.repeat(20).trim(), `.\n..\nПривет\n${'я'.repeat(3000)}`],
      ['=?UTF-8?B?0K8=?= and more', `.\nFrom here=20\n${'x'.repeat(3000)}`],
      ['x'.repeat(500), 'short'],
    ]) {
      await send(channelTo(relay.url, { MAIL_RETURN_PATH: 'bounces@example.org' }), 'a@почта.рф', {
        subject,
        text,
        html: `<p>${text}</p>`,
        from,
      });
      const mail = relay.mails.at(-1)!;
      assert.deepEqual(
        [mail.subject, plain(mail.text), plain(mail.html), mail.from],
        [subject, text, `<p>${text}</p>`, from],
      );
      assert.deepEqual([mail.sender, headerOf(mail, 'to')], ['bounces@example.org', 'a@xn--80a1acny.xn--p1ai']);
      assert.ok(mail.raw.split('\r\n').every((line) => line.length <= 998 && /^[\t\x20-\x7e]*$/.test(line)));
    }
  });
});

describe('a composed mail', () => {
  it('is short lines of ASCII, and reads back as it was written', async () => {
    const bit = fc.constantFrom(
      '=',
      '=3D',
      ' ',
      '\t',
      '\n',
      '.',
      '--=_part',
      '=?',
      '"',
      '\\',
      'я',
      '👋',
      'x'.repeat(37),
      'x'.repeat(75),
      'words, '.repeat(30),
      'ж'.repeat(20),
    );
    const words = fc.array(bit).map((bits) => bits.join(''));
    const slot = { kind: 'unsubscribe' } as const;
    const bodies = fc.array(fc.oneof(words, fc.constant(slot))).map((pieces) => ['a', ...pieces, 'z']);
    await fc.assert(
      fc.asyncProperty(bodies, bodies, fc.infiniteStream(words), async (textPieces, htmlPieces, anyValues) => {
        // The second reader's copy is made of what was kept from the first, and the third's is not cut at all.
        for (const isCut of [true, true, false]) {
          const [[text, textCut], [html, htmlCut]] = [textPieces, htmlPieces].map((pieces) => {
            const filled = pieces.map((piece): string => (piece === slot ? anyValues.next().value : piece));
            return [filled.join(''), { pieces, values: filled.filter((_, i) => pieces[i] === slot) }] as const;
          });
          const subject = text.replace(/\s+/g, ' ').slice(0, 200).toWellFormed().trim();
          const cuts = isCut ? { text: textCut, html: htmlCut } : undefined;
          const letter = { messageId: 'id', subject, text, html, cuts };
          const raw = compose('a@example.org', letter, { name: '', address: 'n@example.org' });
          const mail = await PostalMime.parse(raw);
          const read = [mail.subject, mail.text, mail.html].map((part) => part!.replaceAll('\r', '').trimEnd());
          assert.deepEqual(read, [subject, text, html]);
          const body = raw.split('MIME-Version')[1];
          assert.ok(body.split('\r\n').every((line) => /^([\t -~]{0,75}[!-~])?$/.test(line)));
        }
      }),
      { numRuns: 100 },
    );
  });
});

describe('the email settings', () => {
  it('make a relay elsewhere prove itself, and never give it a password in the clear', () => {
    const pick = (url: string) =>
      (({ port, tls, verifyCertificate }) => [port, tls, verifyCertificate])(parseRelay(url)!);
    assert.deepEqual(pick('smtp://localhost'), [25, 'offered', false]);
    assert.deepEqual(pick('smtp://relay.example'), [25, 'offered', true]);
    assert.deepEqual(pick('smtp://u:p@relay.example'), [587, 'required', true]);
    assert.deepEqual(pick('smtp://u:p@relay.example:465'), [465, 'implicit', true]);
    assert.deepEqual(pick('smtps://u:p@relay.example'), [465, 'implicit', true]);
  });

  it('name what is wrong, and quote no value', () => {
    const MAIL_FROM = 'a@example.org';
    for (const SMTP_URL of ['relay.example', 'http://relay.example', 'smtp://u:secret@relay.example?pool=1']) {
      assert.throws(
        () => parseSettings({ SMTP_URL, MAIL_FROM }),
        ({ message }) => /^SMTP_URL must be an address/.test(message) && !message.includes('secret'),
      );
    }
    assert.throws(() => parseSettings({ SMTP_URL: 'smtp://localhost' }), /MAIL_FROM must be set/);
    assert.throws(() => parseSettings({ MAIL_FROM: 'a@example.org, b@example.org' }), /MAIL_FROM must be one address/);
  });
});
