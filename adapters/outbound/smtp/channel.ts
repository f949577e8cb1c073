import type { Channel, Dispatch } from '../../../application/ports/channel.js';
import type { MailSend } from '../../../application/ports/mail-operation.js';
import { classify, reasonOf } from './classify.js';
import { compose, composeWithAttachments, messageIdOn, onTheWire } from './compose.js';
import { connect } from './connection.js';
import { dkimSigner } from './dkim.js';
import { outcomeGroups } from './groups.js';
import { createPool } from './pool.js';
import type { SmtpOptions } from './relay.js';

export interface SmtpChannel extends Channel<MailSend> {
  /** How many attempts keep the pool busy while others are being recorded, and leave none waiting long. */
  neededInFlight: () => number;
  close: () => void;
}

const minWaitMs = 1000;
const maxWaitMs = 60_000;
/** A quick relay is given this much work in hand, within these multiples of the pool. */
const inHand = { ms: 100, least: 2, most: 50 };

/** `renamed` is told of each mail whose Message-ID the relay replaces, and must not throw. */
export function smtpChannel(
  options: SmtpOptions,
  renamed?: (relayId: string, messageId: string) => Promise<void>,
): SmtpChannel {
  const sign = dkimSigner(options.dkim);
  const returnPath = onTheWire(options.returnPath);
  const pool = createPool(options);
  const withOthers = outcomeGroups(pool.backlog);
  let throttledSince: number | undefined;
  const deliveredAt: number[] = [];

  /** Attaching and signing are asynchronous, so the pool cannot do them as the mail leaves. */
  async function composeNow({ address, operation: { letter, attachments } }: Dispatch<MailSend>): Promise<string> {
    const composed = attachments
      ? await composeWithAttachments(address, letter(), options.from, attachments)
      : compose(address, letter(), options.from);
    return sign ? sign(composed) : composed;
  }

  return {
    async perform(dispatch) {
      const { address, operation } = dispatch;
      const ready = sign || operation.attachments ? await composeNow(dispatch) : undefined;
      const ending = await pool.send(() => ({
        from: returnPath,
        to: onTheWire(address),
        message: ready ?? compose(address, operation.letter(), options.from),
      }));
      const taken = ending.stage === 'taken';
      if (taken && ending.relayId) await renamed?.(ending.relayId, messageIdOn(operation.letter(), options.from));
      // A refusal may slow the lane down or stop it, so that is told at once.
      if (taken) await withOthers();
      const now = performance.now();
      if (taken && deliveredAt.push(now) > inHand.most * options.connections) deliveredAt.shift();
      // SMTP does not say how long to wait, so the wait grows with the time that the relay has been refusing.
      const retryAfterMs = Math.round(Math.min(Math.max((now - (throttledSince ?? now)) / 2, minWaitMs), maxWaitMs));
      const outcome = classify(ending, address, { retryAfterMs, resendAfterMs: options.resendAfterMs });
      throttledSince = outcome.kind === 'slow-down' && !outcome.recipientOnly ? (throttledSince ?? now) : undefined;
      return outcome;
    },
    async probe(signal) {
      // Our own idle connections may be all that the relay allows.
      pool.close();
      const opened = await connect(options, signal);
      if (!('send' in opened)) return { up: false, reason: reasonOf(opened) };
      opened.close();
      return { up: true };
    },
    neededInFlight() {
      const since = performance.now() - inHand.ms;
      while ((deliveredAt[0] ?? since) < since) deliveredAt.shift();
      return Math.max(inHand.least * options.connections, deliveredAt.length);
    },
    close: pool.close,
  };
}
