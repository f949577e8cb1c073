import type { Outcome } from '../../../application/ports/channel.js';
import { relaySaid } from '../../../domain/delivery/provider-words.js';
import { classifyBounce } from '../../../domain/engagement/bounce-classifier.js';
import type { Reason } from '../../../domain/kernel/reason.js';
import { onTheWire } from './compose.js';
import { about } from './refusals.js';
import type { Ending, Fault, Unfit } from './transactions.js';

const maxReasonLength = 200;
const maxReplyLength = 4000;
const mailboxRetryMs = 1000;

const oneLine = (reply: string): string =>
  reply.replace(/\n\d{3}[ -](\d\.\d+\.\d+ )?/g, ' ').replace(/^(\d{3})-/, '$1 ');

/** Without addresses, names and ids, so that it may be stored, and the same refusal reads the same for everyone. */
function wordsOf({ reply, cause }: Fault, address = ''): string {
  const local = address.split('@')[0]?.toLowerCase();
  const personal = (word: string): boolean =>
    word.includes('@') ||
    (word.length > 9 && /\d/.test(word) && /[a-z]/i.test(word) && !word.includes('/')) ||
    word.replace(/^\W+|\W+$/g, '').toLowerCase() === local;
  if (reply === undefined) return cause.replace(/\S*@\S*/g, '…').slice(0, maxReasonLength);
  const [code, ...words] = oneLine(reply).split(/\s+/);
  return [code, ...words.filter((word) => !personal(word))].join(' ').slice(0, maxReasonLength);
}

export function reasonOf(fault: Fault, address?: string): Reason {
  const detail = wordsOf(fault, address);
  if (fault.reply !== undefined) return relaySaid(detail);
  return { code: fault.stage === 'complete' ? 'relay-silent' : 'relay-unreachable', detail };
}

interface Waits {
  retryAfterMs: number;
  resendAfterMs?: number;
}

export function classify(ending: Ending, address: string, waits: Waits): Outcome {
  if (ending.stage === 'taken') return { kind: 'delivered', messageIds: [] };
  if (ending.stage === 'unfit') return unfit(ending, address);
  const reason = reasonOf(ending, address);
  if (ending.reply === undefined) return unanswered(ending, reason, waits);
  return ending.stage === 'connect' ? { kind: 'not-sent', reason } : refused(ending, ending.reply, reason, waits);
}

function unfit({ because, maxBytes }: Unfit, address: string): Outcome {
  if (because === 'too-large') {
    return { kind: 'content-refused', reason: relaySaid(`Message size larger than allowed ${maxBytes}`) };
  }
  if (because === 'bad-address') return { kind: 'rejected', reason: relaySaid('Invalid address'), explained: true };
  const reason: Reason = { code: 'relay-ascii-only' };
  const theirs = /[^ -~]/.test(onTheWire(address));
  return theirs ? { kind: 'rejected', reason, explained: true } : { kind: 'content-refused', reason };
}

const unanswered = ({ stage }: Fault, reason: Reason, { resendAfterMs }: Waits): Outcome =>
  stage === 'complete' ? { kind: 'in-doubt', reason, resendAfterMs } : { kind: 'not-sent', reason };

function refused({ stage, command }: Fault, reply: string, reason: Reason, { retryAfterMs }: Waits): Outcome {
  // An address such as `quota@` proves nothing.
  const words = oneLine(reply.slice(0, maxReplyLength)).replace(/\S*@\S*\s*/g, '');
  const isAbout = (what: keyof typeof about): boolean => about[what].test(words);
  const temporary = reply.startsWith('4');
  // Some relays put off their verdict on a recipient until DATA.
  const ofRecipient = command === 'RCPT TO' || command === 'DATA' || stage === 'complete';

  // The lane tries again until the quota is back or the cause is mended, and that costs no recipient anything.
  if (!isAbout('busyMailbox')) {
    if (isAbout('quota')) return { kind: 'not-sent', reason: { ...reason, code: 'relay-quota' } };
    if (isAbout('pace')) return { kind: 'slow-down', reason, retryAfterMs, recipientOnly: false };
    if (isAbout('sender')) return { kind: 'not-sent', reason };
  }
  if (temporary) {
    const theirs = isAbout('busyMailbox') || (isAbout('mailbox') && !isAbout('haste'));
    const recipientOnly = ofRecipient && theirs && !reply.startsWith('421');
    return { kind: 'slow-down', reason, retryAfterMs: recipientOnly ? mailboxRetryMs : retryAfterMs, recipientOnly };
  }
  if (isAbout('size') && command !== 'RCPT TO') return { kind: 'content-refused', reason };
  if (!ofRecipient) return { kind: 'not-sent', reason };
  const found = classifyBounce(undefined, reply, stage === 'complete' ? 'after end of data' : '').class;
  if (found === 'dead') return { kind: 'gone', reason: { ...reason, code: 'no-such-mailbox' }, doubtful: false };
  // A code for a missing mailbox may come with words that are about us.
  const code = reason.code === 'no-such-mailbox' ? 'relay-refused' : reason.code;
  return { kind: 'rejected', reason: { ...reason, code }, explained: found === 'full' };
}
