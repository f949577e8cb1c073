import { brand, type Brand, brandId } from '../../../domain/content/brand.js';
import type { Look, MailSource } from '../../../domain/content/mail-content.js';
import { assets } from '../../../projections/content/library.js';
import type { App } from '../../runtime/app.js';
import { load } from '../../runtime/streams.js';

/** Each costs a read. The rest are sized as another site's pictures are. */
const maxMeasuredPictures = 100;

export const currentBrand = async (app: App): Promise<Brand> => (await load(app, brand, brandId)).state;

async function lookOf(app: App, chosen: Brand, markdown: string): Promise<Look> {
  const { logo, footer } = chosen;
  const uploads = `${footer ?? ''} ${markdown}`.match(/(?<=\/assets\/)[\da-f]{64}/g) ?? [];
  const ids = [...new Set([...(logo === null ? [] : [logo]), ...uploads])].slice(0, maxMeasuredPictures);
  const pictures: Look['pictures'] = {};
  for (const id of ids) {
    const sides = (await app.documents.get(assets, id))?.sides;
    if (sides) pictures[id] = sides;
  }
  return { brand: chosen, pictures, ...(logo && app.publicUrl && { logoUrl: `${app.publicUrl}/assets/${logo}` }) };
}

/** Gives a mail in Markdown today's brand, unless it has one already. */
export async function withLook(app: App, source: MailSource): Promise<MailSource> {
  if (source.markdown === undefined || source.look) return source;
  return { ...source, look: await lookOf(app, await currentBrand(app), source.markdown) };
}
