import type { Reporting } from '../../../application/engagement/bounce-reporting.js';
import { ownIdBehind } from '../../../application/engagement/relay-ids.js';
import type { Metric } from '../../../application/ports/observability.js';
import type { App } from '../../../application/runtime/app.js';
import type { MailReport } from '../../../domain/delivery/bounce.js';
import type { Verdict } from '../../../domain/engagement/bounce-classifier.js';
import type { Failure, Original, Reading } from './reading.js';

export const noticesRead: Metric = {
  name: 'vestnik_bounce_mails_total',
  help: "Mails read from the bounce mailbox, and Amazon SES's notifications",
  labels: ['kind'],
};

/** Reports what a notice says of one of our mails, and gives whether it did. */
export async function takeReading(
  app: App,
  reporting: Reporting,
  reading: Reading,
  arrivedAt: number,
): Promise<boolean> {
  const count = (kind: string): void => app.metrics.add(noticesRead, { kind });
  if (!('original' in reading)) {
    count(reading.kind);
    return false;
  }
  const named = reading.original.messageId;
  const messageId = named && ((await reporting.isOurs(named)) ? named : await ownIdBehind(app, named));
  if (messageId) await reporting.report(messageId, reportOf(reading, Math.min(Math.round(arrivedAt), app.clock.now())));
  count(messageId ? reading.kind : 'unmatched');
  return Boolean(messageId);
}

function reportOf(reading: Extract<Reading, { original: Original }>, at: number): MailReport {
  if (reading.kind === 'bounce') return { kind: 'bounced', ...verdictFor(reading.original.to, reading.failures), at };
  return reading.kind === 'complaint' ? { kind: 'complained', at } : { kind: 'accepted' };
}

/**
 * Our mails have one recipient. Any other address is a forward or a copy, and its being dead does not show that theirs
 * is.
 */
function verdictFor(to: string | undefined, failures: Failure[]): Verdict {
  const isTheirs = ({ recipient, originalRecipient }: Failure): boolean =>
    to === undefined || recipient === null
      ? failures.length === 1
      : [recipient, originalRecipient].some((address) => address?.toLowerCase() === to.toLowerCase());
  const theirs = failures.find(isTheirs);
  const { status = '5.0.0', class: found = 'other' } = theirs ?? failures[0] ?? {};
  return { status, class: found === 'dead' && !theirs ? 'other' : found };
}
