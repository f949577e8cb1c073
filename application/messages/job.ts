import { mannerOf } from '../../domain/content/telegram-content.js';
import { eligibility, type SendingPolicy } from '../../domain/delivery/eligibility.js';
import { extended } from '../../domain/kernel/extended.js';
import { message, stop } from '../../domain/messages/message.js';
import type { JobRow } from '../../projections/delivery/jobs.js';
import { type MessageRow, messages } from '../../projections/messages/messages.js';
import { barredSources } from '../../projections/people/source-policies.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { assetReader, type ReadAsset } from '../content/assets.js';
import { readAttachments } from '../content/attachments.js';
import { channelRules } from '../content/channels.js';
import { refusedOncePersonalised } from '../content/telegram/render.js';
import { type JobKind, type Prepared, readFacts } from '../delivery/jobs/job-kind.js';
import { markUnreachableOn } from '../delivery/jobs/unreachable.js';
import { getAddressees } from '../people/same-person.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';
import { batched } from '../runtime/together.js';

/** A job with one target, on any lane. */
export function messageJob(app: App): JobKind {
  const readAsset = assetReader(app);
  const rowOf = batched((ids) => app.documents.getMany(messages, ids));
  const factsOf = batched((ids) => factsOfAll(app, ids));
  return {
    async plan({ id }) {
      const row = await rowOf(id);
      return row && { targets: [row.subscriberId], cursor: null };
    },
    async prepare(job, _, orderOf) {
      const { facts, stillHolds } = await readFacts(() => factsOf(job.id));
      if (!facts || facts.row.cancelled || facts.row.stoppedBy !== null) return undefined;
      const prepared = await prepareMessage(app, job, facts, orderOf(facts.row.subscriberId));
      return { contentVersion: 1, prepared: [await attach(readAsset, facts.row, prepared)], stillHolds };
    },
    categoryOf: async ({ id }) => (await rowOf(id))?.category,
    gone: ({ lane }, gone) => markUnreachableOn(app, lane, gone),
    async fail({ id }, { cause }) {
      await execute(app, message, id, (state) => stop(state, cause));
    },
  };
}

interface Facts {
  row: MessageRow;
  person: SubscriberRow | undefined;
  policy: SendingPolicy;
}

async function factsOfAll(app: App, ids: readonly string[]): Promise<Map<string, Facts>> {
  const { documents } = app;
  const rows = [...(await documents.getMany(messages, ids)).values()].filter(({ erased }) => !erased);
  const facts = new Map<string, Facts>();
  for (const channel of new Set(rows.map((row) => row.channel))) {
    const own = rows.filter((row) => row.channel === channel);
    const people = await getAddressees(
      app,
      own.map(({ subscriberId }) => subscriberId),
      channel,
    );
    for (const row of own) {
      const policy = { barredSources: row.category ? await barredSources(documents, row.category) : [] };
      facts.set(row.id, { row, person: people.get(row.subscriberId), policy });
    }
  }
  return facts;
}

async function prepareMessage(app: App, { startsAt }: JobRow, facts: Facts, order: string): Promise<Prepared> {
  const { row, person, policy } = facts;
  const { id: job, subscriberId: target, channel, sender, category } = row;
  if (!person) return { target, skip: { code: 'erased' } };
  // Once it has begun, its time no longer holds it back, even if the clock is set back.
  const sendAt = startsAt > 0 ? row.sendAt : null;
  const eligible = eligibility(person, { kind: 'single', channel, sender, category, sendAt }, policy, app.clock.now());
  if (!('send' in eligible)) return { target, ...eligible };
  const rendered = await channelRules[channel].renderSingle(app, {
    content: row.content,
    ...mannerOf(row),
    category,
    person: extended(person, { data: row.data }),
    job,
    order,
  });
  return rendered.ok
    ? { target, dispatch: rendered.value, reader: { person, category } }
    : { target, fail: refusedOncePersonalised(rendered.refusal) };
}

async function attach(read: ReadAsset, { attachments = [] }: MessageRow, prepared: Prepared): Promise<Prepared> {
  if (attachments.length === 0 || !('dispatch' in prepared)) return prepared;
  const { target, dispatch } = prepared;
  const files = await readAttachments(read, attachments);
  if (!files) return { target, fail: { code: 'file-missing' } };
  const operation = { ...dispatch.operation, attachments: files };
  return { ...prepared, dispatch: { ...dispatch, operation } };
}
