import { type Actor, operator } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { type Content, isMail } from '../../domain/content/mail-content.js';
import type { ChannelName } from '../../domain/kernel/channel.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { senderOfLane } from '../../domain/kernel/sender.js';
import { allIdsOf } from '../../domain/people/subscriber.js';
import { stepJobKind } from '../../domain/sequences/step.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import { sendings } from '../../projections/broadcasts/sendings.js';
import { jobs } from '../../projections/delivery/jobs.js';
import { ledger, ledgerId, type LedgerRow } from '../../projections/delivery/ledger.js';
import { findPage, type Page, type PageRequest, sortable } from '../../projections/kernel/page.js';
import { recipientView } from '../broadcasts/ledger.js';
import { listMessages, type MessageView } from '../messages/queries.js';
import { getSubscriber } from '../people/queries.js';
import type { App } from '../runtime/app.js';
import { stepCopiesOf } from '../sequences/copies.js';
import { readEnrolments } from '../sequences/person.js';

interface PersonDelivery extends Pick<MessageView, 'status' | 'reason' | 'sentAt' | 'possibleDuplicate'> {
  job: string;
  kind: 'broadcast' | 'message' | typeof stepJobKind;
  sequenceId?: string;
  channel: ChannelName;
  summary: string;
  /** Orders all kinds together. */
  key: string;
}

const summaryLength = 120;
const walkStep = 250;
/** The ledger has no index by person, which every delivery would pay for, so a page looks into this many broadcasts. */
export const maxWalked = 5000;

function summaryOf(content: Content): string {
  const text = (isMail(content) ? content.subject : (content.poll?.question ?? content.text ?? ''))
    .replace(/\s+/g, ' ')
    .trim();
  const characters = Array.from(text);
  return characters.length > summaryLength ? `${characters.slice(0, summaryLength - 1).join('')}…` : text;
}

/** Newest first. A page may be short, or empty, and still have a next one. */
export async function listDeliveries(
  app: App,
  actor: Actor,
  subscriberId: string,
  page: PageRequest,
): Promise<Result<Page<PersonDelivery>>> {
  if (!may(actor, "read a subscriber's history")) return forbidden("read a subscriber's history");
  // A person's history includes their single messages, whether or not the actor may list everyone's.
  const singles = await listMessages(app, operator, { ...page, subscriberId });
  if (!singles.ok) return singles;
  const person = await getSubscriber(app, actor, subscriberId);
  if (!person.ok) return person;
  const ids = allIdsOf(person.value);
  const bulk = await broadcastsTo(app, ids, page);
  const steps = (await stepsTo(app, ids)).filter(({ key }) => page.cursor === undefined || key < page.cursor);

  // Below the later of the two cursors, one of the listings has not been read yet.
  const [horizon = null] = [singles.value.nextCursor, bulk.nextCursor]
    .filter((key) => key !== null)
    .sort()
    .reverse();
  const known = [...singles.value.items.map(ofMessage), ...bulk.items, ...steps]
    .filter(({ key }) => horizon === null || key >= horizon)
    .sort((a, b) => (a.key < b.key ? 1 : -1));
  const items = known.slice(0, page.limit);
  return ok({ items, nextCursor: known.length > page.limit ? (items.at(-1)?.key ?? null) : horizon });
}

function ofMessage(view: MessageView): PersonDelivery {
  const { id, channel, status, reason, sentAt, possibleDuplicate } = view;
  const about = { job: id, channel, summary: summaryOf(view.content), key: sortable(view.createdAt) + id };
  return { ...about, kind: 'message', status, reason, sentAt, possibleDuplicate };
}

async function stepsTo(app: App, ids: readonly string[]): Promise<PersonDelivery[]> {
  const copies = await stepCopiesOf(app, await readEnrolments(app, ids));
  const jobRows = await app.documents.getMany(jobs, [...new Set(copies.map(({ row }) => row.job))]);
  return copies.map(({ enrolment: { sequence, movedAt }, send, row }) => {
    const { status, reason, sentAt, possibleDuplicate } = recipientView(row);
    const { channel } = senderOfLane(jobRows.get(row.job)?.lane ?? '');
    const summary = send ? summaryOf(send.content) : sequence.name;
    const about = {
      job: row.job,
      sequenceId: sequence.id,
      channel,
      summary,
      key: sortable(sentAt ?? movedAt) + row.id,
    };
    return { ...about, kind: stepJobKind, status, reason, sentAt, possibleDuplicate };
  });
}

async function broadcastsTo(
  app: App,
  ids: readonly string[],
  { limit, cursor }: PageRequest,
): Promise<Page<PersonDelivery>> {
  const { documents } = app;
  await app.readModels.catchUpOn('reporting');
  const items: PersonDelivery[] = [];
  const listing = { where: [], orderBy: 'timeKey', descending: true } as const;
  for (let walked = walkStep; ; walked += walkStep) {
    const step = await findPage(documents, sendings, listing, { limit: walkStep, cursor });
    const rows = await documents.getMany(
      ledger,
      step.items.flatMap(({ id }) => ids.map((person) => ledgerId(id, person))),
    );
    // Someone who was merged may be in one ledger under two ids. The one that got the copy speaks for both.
    const rowIn = (job: string): LedgerRow | undefined => {
      const theirs = ids.flatMap((person) => rows.get(ledgerId(job, person)) ?? []);
      return (
        theirs.find(({ status }) => status === 'sent') ?? theirs.find(({ status }) => status !== 'skipped') ?? theirs[0]
      );
    };
    const hits = step.items.filter(({ id }) => rowIn(id));
    const taken = hits.slice(0, limit - items.length);
    const contents = await documents.getMany(
      broadcasts,
      taken.map(({ id }) => id),
    );
    for (const { id: job, timeKey: key } of taken) {
      const [row, broadcast] = [rowIn(job), contents.get(job)];
      if (!row || !broadcast) continue;
      const { status, reason, sentAt, possibleDuplicate } = recipientView(row);
      const about = { job, key, channel: broadcast.channel, summary: summaryOf(broadcast.content) };
      items.push({ ...about, kind: 'broadcast', status, reason, sentAt, possibleDuplicate });
    }
    const nextCursor = hits.length > taken.length ? (taken.at(-1)?.timeKey ?? null) : step.nextCursor;
    if (nextCursor === null || items.length === limit || walked >= maxWalked) return { items, nextCursor };
    cursor = nextCursor;
    await app.clock.sleep(0);
  }
}
