import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { storedLink } from '../../domain/content/link.js';
import { engagement } from '../../domain/engagement/engagement.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import type { DeathCause } from '../../domain/people/address.js';
import type { CustomEvent } from '../../domain/sequences/custom-event.js';
import { chats } from '../../projections/deals/deal-chats.js';
import { ledger, ledgerId, type LedgerRow } from '../../projections/delivery/ledger.js';
import { findEvery } from '../../projections/kernel/find-every.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { noteAct } from '../access/acts.js';
import { broadcastCopiesOf } from '../broadcasts/copies.js';
import { recipientView, type RecipientView } from '../broadcasts/ledger.js';
import { type Entry, wholeConversation } from '../conversations/entries.js';
import { refusedRecord } from '../deals/kept-records.js';
import { engagementId } from '../engagement/copies.js';
import { votesOn } from '../engagement/polls.js';
import { listMessages, type MessageView } from '../messages/queries.js';
import { addressesIn, lookUp } from '../people/addresses.js';
import { type ConsentRecord, consentsIn, eventsOf, type Happened, historyOf } from '../people/history.js';
import { getSubscriber } from '../people/queries.js';
import type { RawRecord } from '../ports/dead-letter-topic.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';
import { stepCopiesOf } from '../sequences/copies.js';
import { customEventsOf } from '../sequences/custom-events.js';
import { type EnrolmentView, readEnrolments } from '../sequences/person.js';
import { type Authored, authoredBy } from './authored.js';

interface Click {
  url: string | null;
  at: number;
}

export type CopyData = RecipientView & { clicked: Click[]; votes: number[] | null };

export interface PersonData extends Authored {
  subscriber: SubscriberRow;
  consents: ConsentRecord[];
  /** Every change to their record, so also the values that they once had. */
  history: Happened[];
  suppression: { since: number; cause: DeathCause | null } | null;
  broadcasts: (CopyData & { broadcastId: string })[];
  messages: (MessageView & Pick<CopyData, 'votes'>)[];
  conversation: Entry[];
  sequences: EnrolmentView[];
  steps: (CopyData & { sequenceId: string; stepId: string })[];
  events: CustomEvent[];
  /** The records of their custom events that could not be taken. */
  deadLetters: (RawRecord & { at: number })[];
  /** The ids of the deals whose chats have a member with their id. */
  deals: string[];
}

const pageSize = 500;

/** All that is held about one person, under their own id and those that were merged into it. */
export async function personData(app: App, actor: Actor, id: string): Promise<Result<PersonData>> {
  if (!may(actor, "read all of a subscriber's data")) return forbidden("read all of a subscriber's data");
  const found = await getSubscriber(app, actor, id);
  if (!found.ok) return found;
  const subscriber = found.value;
  await noteAct(app, 'subscriber.data-exported', subscriber.id);
  const ids = [...(subscriber.absorbed ?? []), subscriber.id];
  const history = await historyOf(app, ids);
  const data: PersonData = {
    subscriber,
    consents: consentsIn(history),
    history,
    suppression: await suppressionOf(app, subscriber),
    broadcasts: [],
    messages: [],
    conversation: await wholeConversation(app, ids),
    sequences: await readEnrolments(app, ids),
    steps: [],
    events: [],
    deadLetters: [],
    deals: await dealsOf(app, ids),
    ...(await authoredBy(app, ids)),
  };
  for (const { enrolment, stepId, row } of await stepCopiesOf(app, data.sequences)) {
    const { sequenceId, subscriberId } = enrolment;
    data.steps.push({ ...(await copyData(app, row)), subscriberId, sequenceId, stepId });
  }
  for await (const rows of customEventsOf(app, ids)) {
    data.events.push(...rows.filter(({ refused }) => !refused));
    for (const { id: eventId, at } of rows.filter(({ refused }) => refused)) {
      const record = await refusedRecord(app, eventId);
      if (record) data.deadLetters.push({ ...record, at });
    }
  }
  for await (const row of broadcastCopiesOf(app, ids)) {
    data.broadcasts.push({ ...(await copyData(app, row)), broadcastId: row.job });
  }
  let cursor: string | undefined;
  do {
    const page = await listMessages(app, actor, { subscriberId: subscriber.id, limit: pageSize, cursor });
    if (!page.ok) return page;
    for (const message of page.value.items) {
      const row = await app.documents.get(ledger, ledgerId(message.id, message.subscriberId));
      data.messages.push({ ...message, votes: row ? await votesOn(app, row) : null });
    }
    cursor = page.value.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return ok(data);
}

async function suppressionOf(app: App, { email }: SubscriberRow): Promise<PersonData['suppression']> {
  for (const { stream } of await lookUp(app, addressesIn({ email }))) {
    const { deadSince, cause = null } = stream.state;
    if (deadSince !== undefined) return { since: deadSince, cause };
  }
  return null;
}

async function dealsOf(app: App, ids: string[]): Promise<string[]> {
  await app.readModels.catchUpOn('deals');
  const theirs = { where: [{ field: 'memberIds', in: ids }], orderBy: 'id' } as const;
  return (await findEvery(app.documents, chats, theirs)).map(({ id }) => id);
}

const copyData = async (app: App, row: LedgerRow): Promise<CopyData> => ({
  ...recipientView(row),
  clicked: await clicksOn(app, row),
  votes: await votesOn(app, row),
});

async function clicksOn(app: App, row: LedgerRow): Promise<Click[]> {
  const events = row.clicks ? await eventsOf(app, engagement, engagementId(row)) : [];
  const clicks = events.filter((event) => event.type === 'LinkClicked').filter(({ machine }) => !machine);
  return Promise.all(
    clicks.map(async ({ link, at }) => ({ url: (await load(app, storedLink, link)).state ?? null, at })),
  );
}
