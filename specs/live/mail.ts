import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import PostalMime, { type Email } from 'postal-mime';
import { type ImapMailbox, withMailbox } from '../../adapters/inbound/mailbox/imap.js';
import { smtpChannel } from '../../adapters/outbound/smtp/channel.js';
import { parseRelay, type SmtpOptions } from '../../adapters/outbound/smtp/relay.js';
import { ownIdHeader } from '../../application/content/mail/message-id.js';
import { sentenceOf } from '../../domain/kernel/reason.js';
import { headerOf, startSmtp } from '../support/smtp.js';
import { liveSettings } from './settings.js';

const arrivalMs = 90_000;

async function send(options: SmtpOptions, address: string, id: string) {
  const channel = smtpChannel(options);
  const letter = {
    messageId: id,
    subject: `Vestnik ${id} — проверка 👋`,
    text: `Привет!\n.\n${'A long line. '.repeat(100)}End`,
    html: '<p>Привет, <a href="https://example.org/?a=1&amp;b=2">мир</a></p>',
    unsubscribeUrl: 'https://example.org/unsubscribe',
  };
  const operation = { type: 'mail-send', letter: () => letter } as const;
  const outcome = await channel.perform({ address, operation, weight: 1, paid: false }).finally(channel.close);
  assert.equal(outcome.kind, 'delivered', 'reason' in outcome ? sentenceOf(outcome.reason) : undefined);
}

/** Reads only the mail that this run sent, and changes nothing. */
const receive = (mailbox: ImapMailbox, id: string): Promise<Email> =>
  withMailbox(mailbox, AbortSignal.timeout(arrivalMs + 10_000), async (client) => {
    for (const deadline = Date.now() + arrivalMs; Date.now() < deadline; await sleep(1000)) {
      await client.noop();
      const [uid] = (await client.search({ subject: id }, { uid: true })) || [];
      if (uid) return PostalMime.parse((await client.fetchOne(uid, { source: true }, { uid: true })).source);
    }
    throw new Error(`the mail did not reach ${mailbox.folder} in ${arrivalMs / 1000} s; look in the spam folder`);
  });

const parts: Record<string, (mail: Email) => unknown> = {
  'the sender and the subject': ({ from, subject }) => [from, subject],
  'the plain part': ({ text }) => text?.trim(),
  'the HTML and its links': ({ html }) => html?.trim(),
  'the header by which bounces are matched': (mail) => headerOf(mail, ownIdHeader.toLowerCase()),
  'the headers for unsubscribing': (mail) =>
    ['list-unsubscribe', 'list-unsubscribe-post'].map((name) => headerOf(mail, name)),
};

export function mailSuite(env: NodeJS.ProcessEnv) {
  describe('The relay (actual) beside our SMTP server (expected)', () => {
    let real: Email;
    let ours: Email;

    before(async () => {
      const { relays, bounces } = liveSettings(env, ['SMTP_URL', 'MAIL_FROM'], { BOUNCE_IMAP_URL: env.LIVE_IMAP_URL });
      const [id, address] = [randomUUID(), env.LIVE_MAIL_TO!.trim()];
      const standIn = await startSmtp({ disabledCommands: ['STARTTLS'] });
      await send({ ...relays[0], relay: parseRelay(standIn.url)! }, address, id).finally(standIn.close);
      await send(relays[0], address, id);
      [real, ours] = [await receive(bounces.imap!, id), standIn.mails[0]];
      if (real.messageId !== ours.messageId) console.log('      The relay replaces Message-ID, which ours does not');
    });

    for (const [name, of] of Object.entries(parts)) it(`agree on ${name}`, () => assert.deepEqual(of(real), of(ours)));
  });
}
