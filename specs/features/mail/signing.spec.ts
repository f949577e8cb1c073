import assert from 'node:assert/strict';
import { createHash, generateKeyPairSync, verify } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { smtpChannel } from '../../../adapters/outbound/smtp/channel.js';
import { mailRecordFindings } from '../../../bin/doctor/mail-records.js';
import { parseSettings } from '../../../bin/settings/settings.js';
import { tempDir } from '../../support/app.js';
import { startDns } from '../../support/dns.js';
import { startSmtp } from '../../support/smtp.js';

describe('SPF, DKIM and DMARC', () => {
  let dir, keys, signing;
  const settings = (env = {}) =>
    parseSettings({ SMTP_URL: 'smtp://127.0.0.1:1', MAIL_FROM: 'news@mail.club.test', ...env }).relays[0];
  function keyFile(name: string, { privateKey }) {
    writeFileSync(join(dir, name), privateKey.export({ type: 'pkcs8', format: 'pem' }));
    return join(dir, name);
  }
  before(() => {
    [dir, keys] = [tempDir(), generateKeyPairSync('rsa', { modulusLength: 2048 })];
    signing = { MAIL_DKIM_SELECTOR: 's1', MAIL_DKIM_KEY_FILE: keyFile('rsa.pem', keys) };
  });
  after(() => rmSync(dir, { recursive: true }));

  it('signs the mail as it arrives, with both headers for unsubscribing', async () => {
    const relay = await startSmtp();
    const channel = smtpChannel(settings({ ...signing, SMTP_URL: relay.url }));
    const parts = { subject: 'Привет '.repeat(30), text: '.\nHello', html: '<p>Привет</p>' };
    const letter = { messageId: 'id', unsubscribeUrl: 'https://club.test/u', ...parts };
    const operation = { type: 'mail-send', letter: () => letter } as const;
    await channel.perform({ address: 'anna@example.org', weight: 1, paid: false, operation });
    channel.close();
    await relay.close();

    // The "relaxed" forms of RFC 6376.
    const [{ raw, headers }] = relay.mails;
    const relaxed = (name: string) =>
      `${name}:${headers
        .find(({ key }) => key === name)!
        .value.replace(/\s+/g, ' ')
        .trim()}`;
    const signature = relaxed('dkim-signature');
    const tag = (name: string) => new RegExp(`[ ;]${name}=([^;]*)`).exec(signature)![1].replaceAll(' ', '');
    const covered = tag('h').split(':');
    const body = raw.slice(raw.indexOf('\r\n\r\n') + 4).replace(/[ \t]+/g, ' ');
    const text = [...covered.map(relaxed), signature.replace(/ b=.*/, ' b=')].join('\r\n');
    assert.deepEqual([tag('d'), tag('s')], ['mail.club.test', 's1']);
    assert.ok(['from', 'list-unsubscribe', 'list-unsubscribe-post'].every((name) => covered.includes(name)));
    assert.equal(tag('bh'), createHash('sha256').update(body).digest('base64'));
    assert.ok(verify('sha256', Buffer.from(text), keys.publicKey, Buffer.from(tag('b'), 'base64')));
  });

  it('refuses to start with a key that could not sign', () => {
    const using = (MAIL_DKIM_KEY_FILE: string) => () => smtpChannel(settings({ ...signing, MAIL_DKIM_KEY_FILE }));
    assert.throws(using(join(dir, 'missing.pem')), /MAIL_DKIM_KEY_FILE must be a readable private key.*ENOENT/);
    assert.throws(using(keyFile('ed.pem', generateKeyPairSync('ed25519'))), /must be an RSA key/);
    assert.throws(() => settings({ ...signing, MAIL_DKIM_SELECTOR: '' }), /MAIL_DKIM_SELECTOR must be set/);
  });

  async function examined(records: Parameters<typeof startDns>[0], env = {}) {
    const dns = await startDns(records);
    const findings = await mailRecordFindings(settings({ MAIL_DNS_SERVER: dns.address, ...env })).finally(dns.close);
    return findings.map(({ level, text }) => `${level}: ${text}`);
  }

  it("finds the records, SPF at the return path's domain and DMARC above the sender's", async () => {
    const key = keys.publicKey.export({ type: 'spki', format: 'der' }).toString('base64');
    const records = {
      'back.club.test': ['site-verification=1', 'v=spf1 mx -all'],
      's1._domainkey.mail.club.test': [`v=DKIM1; k=rsa; p=${key}`],
      '_dmarc.club.test': ['v=DMARC1; p=none'],
    };
    assert.deepEqual(await examined(records, { ...signing, MAIL_RETURN_PATH: 'bounces@back.club.test' }), [
      'ok: SPF for back.club.test: v=spf1 mx -all',
      'ok: DKIM at s1._domainkey.mail.club.test matches MAIL_DKIM_KEY_FILE',
      'ok: DMARC for club.test: v=DMARC1; p=none',
    ]);
  });

  it('says which are missing', async () =>
    assert.deepEqual(await examined({}, { MAIL_DKIM_SELECTOR: 's1' }), [
      'warning: mail.club.test has no SPF record',
      'warning: s1._domainkey.mail.club.test has no DKIM key',
      'warning: mail.club.test has no DMARC record',
    ]));

  it('tells a wrong record, and a resolver that fails, from a missing one', async () => {
    const records = {
      'mail.club.test': ['v=spf1 mx -all', 'v=spf1 a -all'],
      's1._domainkey.mail.club.test': ['v=DKIM1; p=AAAA'],
      '_dmarc.mail.club.test': 'fails' as const,
    };
    assert.deepEqual(await examined(records, signing), [
      'warning: mail.club.test has several SPF records, so none counts',
      'problem: s1._domainkey.mail.club.test has another DKIM key, so our signatures fail',
      'warning: DMARC could not be looked up (ESERVFAIL)',
    ]);
  });

  it('asks no resolver about a domain that is reserved for examples', async () => {
    const [finding, ...more] = await mailRecordFindings(settings());
    assert.match(finding.text, /not a public domain/);
    assert.deepEqual(more, []);
  });
});
