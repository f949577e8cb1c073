import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { type AssetView, listAssets, storeAsset } from '../../../../../application/content/assets.js';
import { once } from '../../../../../application/runtime/idempotency.js';
import type { Actor } from '../../../../../domain/access/actor.js';
import { maxAssetBytes } from '../../../../../domain/content/asset.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { receiveUpload } from '../../frame/body.js';
import { Problem, problemOf } from '../../frame/problem.js';
import { rawRoute, route, type Route } from '../../frame/route.js';
import { formatTime, pageOf, pageQuery, showPage, timeAnswer } from '../../frame/schemas.js';

const assetAnswer = z.object({
  id: z.string().describe('The SHA-256 of the bytes'),
  url: z.string().describe('Public. Only a path while VESTNIK_PUBLIC_URL is unset'),
  contentType: z.string().describe('Told from the bytes'),
  size: z.int(),
  createdAt: timeAnswer,
});

export function assetRoutes({ publicUrl = '' }: { publicUrl?: string }): Route[] {
  const show = ({ id, contentType, size, at }: AssetView): z.output<typeof assetAnswer> => ({
    id,
    url: `${publicUrl}/assets/${id}`,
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
      upload: { type: 'application/octet-stream', maxBytes: maxAssetBytes },
      idempotent: true,
      status: 201,
      answer: assetAnswer,
      async serve({ app, request, response, actor }) {
        const type = request.get('Content-Type')?.split(';')[0]?.trim().toLowerCase() ?? '';
        if (type.startsWith('multipart/')) {
          throw new Problem(415, 'unsupported-media-type', "Send the file's bytes as the body, not in a form");
        }
        const upload = await receiveUpload(request, { type, maxBytes: maxAssetBytes });
        const bytes = await buffer(upload.bytes).finally(upload.discard);
        const key = request.get('Idempotency-Key');
        const idempotency = key ? { scope: 'POST /api/v1/assets', key, body: upload.digest } : undefined;
        const stored = await once(app, idempotency, () => storeAsset(app, actor as Actor, bytes));
        if (!stored.ok) throw problemOf(stored.refusal);
        response.status(201).json(show(stored.value));
      },
    }),
    route({
      method: 'GET',
      path: '/assets',
      summary: 'List uploaded files, newest first',
      right: 'list files',
      query: pageQuery,
      answer: pageOf(assetAnswer),
      async handle({ app, actor, query }) {
        const found = await listAssets(app, actor, query);
        return found.ok ? ok(showPage(found.value, show)) : found;
      },
    }),
  ];
}
