import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { deadLetter, discard, type LetterStatus, markReplayed } from '../../domain/deals/dead-letter.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { type DeadLetterRow, deadLetters } from '../../projections/deals/dead-letters.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';
import { messageIdIn } from './custom-event-record.js';
import type { Desk } from './desk.js';
import { type Outcome, receive } from './intake.js';
import { recover, type Recovered } from './kept-records.js';

const isCustomEvent = ({ record }: DeadLetterRow): boolean => record.origin.kind === 'custom-event';

/** A custom event's id is free text that may name its person, so it is kept only in the record, which an erasure cuts. */
const withMessageId = (letter: DeadLetterRow, original: Recovered): DeadLetterRow =>
  isCustomEvent(letter) ? { ...letter, messageId: messageIdIn(original) } : letter;

/** Oldest first. */
export async function listDeadLetters(
  app: App,
  actor: Actor,
  { status, ...page }: PageRequest & { status?: LetterStatus },
): Promise<Result<Page<DeadLetterRow>>> {
  if (!may(actor, 'list dead letters')) return forbidden('list dead letters');
  await app.readModels.catchUpOn('deals');
  const where = status ? [{ field: 'status', eq: status }] : [];
  const found = await findPage(app.documents, deadLetters, { where, orderBy: 'createdKey' }, page);
  const items: DeadLetterRow[] = [];
  // One at a time, since a record may be large.
  for (const letter of found.items)
    items.push(isCustomEvent(letter) ? withMessageId(letter, await recover(app, letter.record)) : letter);
  return ok({ ...found, items });
}

export async function getDeadLetter(
  app: App,
  actor: Actor,
  id: string,
): Promise<Result<{ letter: DeadLetterRow; original: Recovered }>> {
  if (!may(actor, 'list dead letters')) return forbidden('list dead letters');
  await app.readModels.catchUpOn('deals');
  const letter = await app.documents.get(deadLetters, id);
  if (!letter) return refuse('not-found', 'dead-letter-not-found', 'There is no such dead letter');
  const original = await recover(app, letter.record);
  return ok({ letter: withMessageId(letter, original), original });
}

/** Gives the original record to the usual handler, whose marks make a repeat harmless. One still invalid stays open. */
export async function replayDeadLetter(desk: Desk, actor: Actor, id: string): Promise<Result<{ outcome: Outcome }>> {
  if (!may(actor, 'handle dead letters')) return forbidden('handle dead letters');
  const { app } = desk;
  const found = await getDeadLetter(app, actor, id);
  if (!found.ok) return found;
  const { original } = found.value;
  const received = original.erased ? ok<Outcome>('dropped') : await receive(desk, actor, original);
  if (!received.ok) return received;
  await execute(app, deadLetter, id, (state) => markReplayed(state, app.clock.now()));
  return ok({ outcome: received.value });
}

/** Takes it off the list of open ones. It stays in the log, and can still be replayed. */
export async function discardDeadLetter(app: App, actor: Actor, id: string): Promise<Result<DeadLetterRow>> {
  if (!may(actor, 'handle dead letters')) return forbidden('handle dead letters');
  const found = await getDeadLetter(app, actor, id);
  if (!found.ok) return found;
  const discarded = await execute(app, deadLetter, id, (state) => discard(state, app.clock.now()));
  return discarded.ok ? ok({ ...found.value.letter, status: 'discarded' }) : discarded;
}
