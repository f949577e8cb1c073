import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { type AssetView, listAssets, storeAsset } from '../../../../../application/content/assets.js';
import { once } from '../../../../../application/runtime/idempotency.js';
import type { Actor } from '../../../../../domain/access/actor.js';
import { maxAssetBytes } from '../../../../../domain/content/asset.js';
import { receiveUpload } from '../../frame/body.js';
import { Problem, problemOf, validate } from '../../frame/problem.js';
import { rawRoute, route, type Route } from '../../frame/route.js';
import { flag, formatTime, pageOf, pageQuery, timeAnswer } from '../../frame/schemas.js';
import { credentialsOf } from '../../frame/serve-route.js';
import { shownPage } from '../kernel/pages.js';

const assetAnswer = z.object({
  id: z.string().describe('For a public file, the SHA-256 of the bytes'),
  url: z.string().describe('Public. Only a path while VESTNIK_PUBLIC_URL is unset, and empty for a private file'),
  private: z.boolean(),
  contentType: z.string().describe('Told from the bytes'),
  size: z.int(),
  createdAt: timeAnswer,
});

const uploadQuery = z.strictObject({
  private: flag.optional().describe('Gives it no public address: it can only be sent inside a message'),
});

export function assetRoutes({ publicUrl = '' }: { publicUrl?: string }): Route[] {
  const show = ({ id, contentType, size, at, private: isPrivate }: AssetView): z.output<typeof assetAnswer> => ({
    id,
    url: isPrivate ? '' : `${publicUrl}/assets/${id}`,
    private: isPrivate ?? false,
    contentType,
    size,
    createdAt: formatTime(at),
  });

  return [
    rawRoute({
      method: 'POST',
      path: '/assets',
      summary: "Upload a file, such as a logo: the body is the file's bytes",
      right: 'upload files',
      query: uploadQuery,
      upload: { type: 'application/octet-stream', maxBytes: maxAssetBytes },
      idempotent: true,
      status: 201,
      answer: assetAnswer,
      async serve({ app, request, response, actor }) {
        const type = request.get('Content-Type')?.split(';')[0]?.trim().toLowerCase() ?? '';
        if (type.startsWith('multipart/')) {
          throw new Problem(415, 'unsupported-media-type', "Send the file's bytes as the body, not in a form");
        }
        // A misspelt parameter must not publish a private file.
        const { private: isPrivate } = validate(uploadQuery, Object.fromEntries(credentialsOf(request).query));
        const upload = await receiveUpload(request, { type, maxBytes: maxAssetBytes });
        const bytes = await buffer(upload.bytes).finally(upload.discard);
        const key = request.get('Idempotency-Key');
        const body = isPrivate ? `private ${upload.digest}` : upload.digest;
        const idempotency = key ? { scope: 'POST /api/v1/assets', key, body } : undefined;
        const stored = await once(app, idempotency, (id) =>
          storeAsset(app, actor as Actor, bytes, isPrivate ? id : undefined),
        );
        if (!stored.ok) throw problemOf(stored.refusal);
        response.status(201).json(show(stored.value));
      },
    }),
    route({
      method: 'GET',
      path: '/assets',
      summary: 'List the public files, newest first',
      right: 'list files',
      query: pageQuery,
      answer: pageOf(assetAnswer),
      handle: async ({ app, actor, query }) => shownPage(await listAssets(app, actor, query), show),
    }),
  ];
}
