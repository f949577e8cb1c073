import { imageDimensionsFromData } from 'image-dimensions';
import { createHash } from 'node:crypto';
import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import {
  asset,
  type AssetFacts,
  assetPieceBytes,
  completeAsset,
  contentTypeOf,
  storePiece,
} from '../../domain/content/asset.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { assets } from '../../projections/content/library.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';

export type AssetView = AssetFacts & { id: string };

type AssetFile = AssetView & { bytes: Buffer };

/**
 * The same bytes always give the same public file, and an upload that was cut short is completed by its repeat. Each
 * private upload is a file of its own, under the caller's `privateId`, so that erasing one takes nobody else's.
 */
export async function storeAsset(
  app: App,
  actor: Actor,
  bytes: Buffer,
  privateId?: string,
): Promise<Result<AssetView>> {
  if (!may(actor, 'upload files')) return forbidden('upload files');
  if (bytes.length === 0) return refuse('invalid', 'asset-empty', "The body is empty: send the file's bytes");
  const id = createHash('sha256')
    .update(privateId ?? '')
    .update(bytes)
    .digest('hex');
  let loaded = await load(app, asset, id);
  for (let number = loaded.state.pieces.length; number * assetPieceBytes < bytes.length; number++) {
    const piece = bytes.toString('base64', number * assetPieceBytes, (number + 1) * assetPieceBytes);
    const stored = await execute(app, asset, id, (state) => storePiece(state, number, piece), loaded);
    if (!stored.ok) return stored;
    loaded = stored.value;
  }
  const contentType = contentTypeOf(bytes);
  const picture = contentType.startsWith('image/') ? imageDimensionsFromData(bytes) : undefined;
  const sides = picture && { width: picture.width, height: picture.height };
  const facts: AssetFacts = {
    contentType,
    size: bytes.length,
    ...(sides && { sides }),
    ...(privateId !== undefined && { private: true }),
    at: app.clock.now(),
  };
  const completed = await execute(app, asset, id, (state) => completeAsset(state, facts), loaded);
  return completed.ok ? ok({ ...facts, ...completed.value.state.facts, id }) : completed;
}

/** The public ones, newest first. */
export async function listAssets(app: App, actor: Actor, page: PageRequest): Promise<Result<Page<AssetView>>> {
  if (!may(actor, 'list files')) return forbidden('list files');
  await app.readModels.catchUp();
  const where = [{ field: 'createdKey', gt: '' }];
  return ok(await findPage(app.documents, assets, { where, orderBy: 'createdKey', descending: true }, page));
}

export type ReadAsset = (id: string) => Promise<AssetFile | undefined>;

const maxCachedBytes = 32 * 1024 * 1024;

/** Every open of a mail fetches its logo, so the files last read stay in memory. */
export function assetReader(app: App): ReadAsset {
  const cached = new Map<string, AssetFile>();

  async function read(id: string): Promise<AssetFile | undefined> {
    const { pieces, facts } = (await load(app, asset, id)).state;
    return facts && { ...facts, id, bytes: Buffer.concat(pieces.map((piece) => Buffer.from(piece, 'base64'))) };
  }

  return async (id) => {
    if (!/^[\da-f]{64}$/.test(id)) return undefined;
    const file = cached.get(id) ?? (await read(id));
    if (!file) return undefined;
    cached.delete(id);
    cached.set(id, file);
    let bytes = 0;
    for (const { id: kept, size } of [...cached.values()].reverse())
      if ((bytes += size) > maxCachedBytes) cached.delete(kept);
    return file;
  };
}
