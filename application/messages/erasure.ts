import { asset, type AssetEvent, eraseAsset } from '../../domain/content/asset.js';
import { streamOf } from '../../domain/kernel/aggregate.js';
import { assetIdsIn, erase, message } from '../../domain/messages/message.js';
import { findAll, hasAny } from '../../projections/kernel/page.js';
import { type MessageRow, messages } from '../../projections/messages/messages.js';
import { cutStreams } from '../people/cut-streams.js';
import type { App, Eraser } from '../runtime/app.js';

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
  await cutStreams(app, subscriberId, asset, await ownFiles(app, subscriberId, rows), eraseAsset);
  const ids = rows.map(({ id }) => id);
  await cutStreams(app, subscriberId, message, ids, erase);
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
