import { pauseOnSpike } from '../../domain/broadcasts/bounce-spike.js';
import { broadcast } from '../../domain/broadcasts/broadcast.js';
import type { MailReport } from '../../domain/delivery/bounce.js';
import { subscriberOf } from '../../domain/delivery/target.js';
import { bounce, complain, engagement, isNewBounce } from '../../domain/engagement/engagement.js';
import type { Reason } from '../../domain/kernel/reason.js';
import { living } from '../../domain/people/subscriber.js';
import { ledger, ledgerOrder, parseLedgerOrder } from '../../projections/delivery/ledger.js';
import { takeDeadAddress } from '../broadcasts/dead-runs.js';
import { record } from '../broadcasts/decide.js';
import { mailboxDigest, type MailCopy, parseMessageId } from '../content/mail/message-id.js';
import { spellingsOf } from '../people/addresses.js';
import { markUnreachable } from '../people/commands.js';
import { loadPerson } from '../people/person-stream.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';
import { confirmCopy, engage, engagementId } from './copies.js';

export async function isOurMessageId(app: App, messageId: string): Promise<boolean> {
  return parseMessageId((await app.installation()).sign, messageId) !== undefined;
}

/** Takes in what a mail server said of one of our mails. Safe to repeat, and ignores anyone else's. */
export async function reportMail(app: App, messageId: string, report: MailReport): Promise<void> {
  const copy = parseMessageId((await app.installation()).sign, messageId);
  const target = copy && (await confirmCopy(app, copy));
  if (!copy || !target || report.kind === 'accepted') return;

  // Suppressing comes first, so that a repeat after a crash completes it, and a later replay suppresses nobody anew.
  const { state: known } = await load(app, engagement, engagementId(copy));
  const { at } = report;
  const subscriberId = subscriberOf(target.id);
  if (report.kind === 'complained') {
    const address = known.complained ? undefined : await addressOf(app, copy, subscriberId);
    if (address)
      await markUnreachable(app, subscriberId, { channel: 'email', address, reason: { code: 'complained' }, at });
    return engage(app, copy, complain, at);
  }
  const address = report.class === 'dead' && isNewBounce(known, 'dead') && (await addressOf(app, copy, subscriberId));
  if (address) {
    const reason: Reason = { code: 'bounced', values: { status: report.status } };
    await takeDeadAddress(app, copy.job, { target: subscriberId, address, reason, at });
  }
  await engage(app, copy, (state, happening) => bounce(state, happening, report.class, report.status), at);
  if (report.class === 'blocked') await lookForSpike(app, copy, report.status);
}

/** The person's address, unless it has changed since the copy went. */
async function addressOf(app: App, copy: MailCopy, id: string): Promise<string | undefined> {
  const { sign } = await app.installation();
  const address = living((await loadPerson(app, id)).state)?.email;
  const wentTo = (spelling: string): boolean => mailboxDigest(sign, copy.job, spelling) === copy.mailbox;
  return address && spellingsOf(address).some(wentTo) ? address : undefined;
}

/** Looks at the mails of the blocked one's chunk, which were sent at about the same time. */
async function lookForSpike(app: App, { job, order }: MailCopy, status: string): Promise<void> {
  const { state: campaign } = await load(app, broadcast, job);
  if (campaign?.status !== 'sending') return;
  await app.readModels.catchUp();
  const { chunk } = parseLedgerOrder(order);
  const where = [
    { field: 'job', eq: job },
    { field: 'order', gte: ledgerOrder(chunk, 0), lt: ledgerOrder(chunk + 1, 0) },
  ];
  const rows = await app.documents.find(ledger, { where, orderBy: 'order', limit: app.tuning.chunkSize });
  const recent = rows.map(({ target, bounce }) => ({ sentAt: target.sentAt, blocked: bounce === 'blocked' }));
  await record(app, job, (state, at) => pauseOnSpike(state, recent, status, at));
}
