import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { brand, type Brand, brandId, changeBrand, defaultBrand } from '../../domain/content/brand.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { storedAssets } from '../../projections/content/library.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';
import { ifStale, type Seen, versionOf } from '../runtime/versions.js';
import { acceptMailContent } from './mail/content.js';
import { currentBrand } from './mail/look.js';

export async function getBrand(app: App, actor: Actor): Promise<Result<Brand>> {
  return may(actor, 'read the brand') ? ok(await currentBrand(app)) : forbidden('read the brand');
}

/** Outlook for Windows shows no WebP, and few mail programs show SVG. */
async function logoFault(app: App, id: string): Promise<Refused | undefined> {
  const file = (await storedAssets(app.documents, [id])).get(id);
  if (!file) return refuse('invalid', 'asset-not-found', 'There is no such file; upload it first', { field: 'logo' });
  if (file.private)
    return refuse('invalid', 'asset-private', 'Readers cannot fetch a private file; upload it without private=true', {
      field: 'logo',
    });
  if (file.sides && /^image\/(png|jpeg|gif)$/.test(file.contentType)) return undefined;
  return refuse('invalid', 'logo-not-picture', 'A logo must be a PNG, JPEG or GIF picture', { field: 'logo' });
}

/** Every mail in a layout has the footer, so a fault in it would stop them all. */
async function footerFault(app: App, markdown: string): Promise<Refused | undefined> {
  const look = { brand: defaultBrand, pictures: {} };
  const accepted = await acceptMailContent(app, { subject: '', markdown, look });
  if (accepted.ok && /browser_url/i.test(markdown))
    return refuse('invalid', 'browser-link-unavailable', 'A footer cannot hold {{browser_url}}', { field: 'footer' });
  return accepted.ok ? undefined : { ok: false, refusal: { ...accepted.refusal, field: 'footer' } };
}

export async function patchBrand(app: App, actor: Actor, changes: Partial<Brand>, seen?: Seen): Promise<Result<Brand>> {
  if (!may(actor, 'change the brand')) return forbidden('change the brand');
  await app.readModels.catchUp();
  const { logo, footer } = changes;
  const fault =
    (logo ? await logoFault(app, logo) : undefined) ?? (footer ? await footerFault(app, footer) : undefined);
  if (fault) return fault;
  const changed = await execute(
    app,
    brand,
    brandId,
    (state) => ifStale(seen, versionOf(state)) ?? changeBrand(state, changes, app.clock.now()),
  );
  return changed.ok ? ok(changed.value.state) : changed;
}
