import { excerpt } from '../../domain/content/telegram-limits.js';
import { relayCallback, relayed } from '../../domain/conversations/relayed.js';
import { type Reply, reply, stopRelay } from '../../domain/conversations/reply.js';
import { isRussian } from '../../domain/kernel/language.js';
import type { Reason } from '../../domain/kernel/reason.js';
import { obstacleTo } from '../../domain/people/reachability.js';
import { entries } from '../../projections/conversations/entries.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { policyIn } from '../../projections/policy/policy.js';
import { heldAfterRestore, type JobDefinition } from '../delivery/jobs/job-definition.js';
import { type JobKind, type Prepared, readFacts } from '../delivery/jobs/job-kind.js';
import { markUnreachableOn } from '../delivery/jobs/unreachable.js';
import { getPerson } from '../people/same-person.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';

interface Facts {
  written: Reply;
  person: SubscriberRow | undefined;
  leader: SubscriberRow | undefined;
  /** The policy still has leaders get replies. */
  wanted: boolean;
}

const maxNameLength = 40;

/** Passes one reply on to the person's leader. The job's id is the reply's, and the leader is its one target. */
const relayJob = (app: App): JobKind => ({
  async plan({ id }) {
    const leaderId = (await app.documents.get(entries, id))?.reply?.leaderId;
    return leaderId ? { targets: [leaderId], cursor: null } : undefined;
  },
  async prepare({ id }, [target = '']) {
    const { facts, stillHolds } = await readFacts(() => factsOf(app, id, target));
    return facts && { contentVersion: 1, prepared: [prepareRelay(id, target, facts)], stillHolds };
  },
  gone: ({ lane }, gone) => markUnreachableOn(app, lane, gone),
  fail: ({ id }, { cause }) => stop(app, id, cause),
});

async function factsOf(app: App, id: string, leaderId: string): Promise<Facts | undefined> {
  const written = (await app.documents.get(entries, id))?.reply;
  if (!written || written.erased || written.relayStopped) return undefined;
  const [person, leader] = await Promise.all([getPerson(app, written.subscriberId), getPerson(app, leaderId)]);
  return { written, person, leader, wanted: (await policyIn(app.documents)).replies === 'leader' };
}

function prepareRelay(id: string, target: string, { written, person, leader, wanted }: Facts): Prepared {
  if (!person || !leader || person.erased || leader.erased) return { target, skip: { code: 'erased' } };
  if (!wanted) return { target, skip: { code: 'cancelled' } };
  if (leader.role !== 'leader' || !person.leaders.includes(leader.id))
    return { target, skip: { code: 'left-audience' } };
  const obstacle = obstacleTo(leader, 'telegram', written.sender);
  if (obstacle) return { target, skip: { code: obstacle } };

  const name = excerpt(person.name ?? person.id, maxNameLength);
  const content = relayed(written.content, `💬 ${name}${person.username ? ` (@${person.username})` : ''}`);
  // The button tells whom a Reply to this message is for, and names the writer of a sticker, which has no heading.
  const text = isRussian(leader.language ?? 'ru') ? `↩️ Ответить: ${name}` : `↩️ Answer ${name}`;
  const operation = { type: 'telegram-send', content, action: { text, callback: relayCallback + id } } as const;
  return { target, dispatch: { address: String(leader.telegramId), operation, weight: 1, paid: false } };
}

async function stop(app: App, id: string, cause: Reason): Promise<void> {
  await execute(app, reply, id, (state) => stopRelay(state, cause));
}

export const relayJobKinds: JobDefinition[] = [
  {
    kind: 'relay',
    open: relayJob,
    // The leader has most likely had it since the backup, and the inbox has it in any case.
    hold: (app, id) => stop(app, id, heldAfterRestore).then(() => undefined),
  },
];
