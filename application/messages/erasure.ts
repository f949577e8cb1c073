import { asset, type AssetEvent, eraseAsset } from '../../domain/content/asset.js';
import { type Aggregate, type Decision, type DomainEvent, streamOf } from '../../domain/kernel/aggregate.js';
import { assetIdsIn, erase, message } from '../../domain/messages/message.js';
import { findAll, hasAny } from '../../projections/kernel/page.js';
import { type MessageRow, messages } from '../../projections/messages/messages.js';
import { extendErasure } from '../people/erasure.js';
import { noStream } from '../ports/event-log.js';
import type { App, Eraser } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';

const messagesAtOnce = 200;

type Erasable = Pick<MessageRow, 'id' | 'content' | 'attachments'>;

/** A single message's text, data and private files are about its person, so they go with them. */
export const eraseMessagesTo: Eraser = async (app, subscriberId) => {
  await app.readModels.catchUp();
  const theirs = { where: [{ field: 'subscriberId', eq: subscriberId }], orderBy: 'createdKey' } as const;
  for await (const rows of findAll(app.documents, messages, theirs, messagesAtOnce)) {
    await eraseMessages(app, subscriberId, rows);
  }
};

/** The files go first, since only the messages lead to them. */
export async function eraseMessages(app: App, subscriberId: string, rows: readonly Erasable[]): Promise<void> {
  const [ids, files] = [rows.map(({ id }) => id), await ownFiles(app, subscriberId, rows)];
  await extendErasure(app, subscriberId, [
    ...ids.map((id) => streamOf(message, id)),
    ...files.map((id) => streamOf(asset, id)),
  ]);
  for (const id of files) await cut(app, asset, id, eraseAsset);
  await Promise.all(ids.map((id) => cut(app, message, id, erase)));
}

/** The private files in these messages that went to nobody else. One that a crash left half erased counts too. */
async function ownFiles({ documents, log }: App, subscriberId: string, rows: readonly Erasable[]): Promise<string[]> {
  const ids = [...new Set(rows.flatMap(assetIdsIn))];
  const own: string[] = [];
  for (const id of ids) {
    const where = [
      { field: 'assetIds', eq: id },
      { field: 'subscriberId', notIn: [subscriberId] },
    ];
    const last = (await log.last(streamOf(asset, id)))?.event as AssetEvent | undefined;
    const isPrivate = last?.type === 'AssetErased' || (last?.type === 'AssetStored' && last.private);
    if (isPrivate && !(await hasAny(documents, messages, { where, orderBy: 'createdKey' }))) own.push(id);
  }
  return own;
}

async function cut<State, Event extends DomainEvent>(
  app: App,
  aggregate: Aggregate<State, Event>,
  id: string,
  mark: (state: State, at: number) => Decision<Event>,
): Promise<void> {
  const marked = await execute(app, aggregate, id, (state) => mark(state, app.clock.now()));
  // Retention may have deleted the stream meanwhile.
  if (marked.ok && marked.value.revision !== noStream)
    await app.log.truncate(streamOf(aggregate, id), marked.value.revision);
}
