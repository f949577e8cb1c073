import { hourMs } from '../../domain/kernel/wall-clock.js';
import { living } from '../../domain/people/subscriber.js';
import { findAll } from '../../projections/kernel/page.js';
import { markTerm } from '../../projections/people/subscriber-terms.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { erasePeople } from '../people/erasure.js';
import { loadSubscriber } from '../people/person-stream.js';
import type { App } from '../runtime/app.js';
import { whileLeased } from '../runtime/lease.js';
import { linkLifeMs } from './link.js';

const pollMs = 600_000;
/** So that a confirmation at the link's last moment, or on a slow clock, is over before this looks. */
const marginMs = hourMs;

/** Anyone can type an erased person's address into the form. Unless its owner confirms, it is erased once more. */
export async function eraseUnanswered(app: App): Promise<void> {
  const returning = { where: [{ field: 'terms', eq: markTerm('returning') }], orderBy: 'joinKey' } as const;
  for await (const rows of findAll(app.documents, subscribers, returning)) {
    for (const { id, joinedAt } of rows) {
      const expired = (joinedAt ?? 0) + linkLifeMs + marginMs < app.clock.now();
      if (expired && living((await loadSubscriber(app, id)).state)?.returning) await erasePeople(app, [id]);
    }
  }
}

export function runUnanswered(app: App, signal: AbortSignal): Promise<void> {
  return whileLeased(app, 'sign-ups', signal, async (lease) => {
    while (!lease.signal.aborted) {
      await eraseUnanswered(app);
      await app.clock.sleep(pollMs, lease.signal);
    }
  });
}
