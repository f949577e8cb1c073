import { storedButton } from '../../domain/content/answer-button.js';
import { asset, type AssetFacts } from '../../domain/content/asset.js';
import { storedLink } from '../../domain/content/link.js';
import { mailTemplate, type Template } from '../../domain/content/mail-template.js';
import type { Collection, Documents } from '../kernel/collection.js';
import { sortable } from '../kernel/page.js';
import { projection, update, upsert } from '../kernel/projection.js';
import { keepFieldName } from '../people/subscriber-projection.js';
import { fieldNames } from '../people/subscribers.js';

export const templates: Collection<Template & { id: string; deleted: boolean }> = {
  name: 'templates',
  fields: { name: 'string', deleted: 'boolean' },
  indexes: [['deleted', 'name']],
};

export const templateProjection = projection(mailTemplate, {
  version: 'templates-1',
  collections: [templates],
  project(event, { id }) {
    const saved = mailTemplate.evolve(undefined, event);
    return [
      saved
        ? upsert(templates, id, () => ({ ...saved, id, deleted: false }))
        : update(templates, id, { deleted: true, content: {} }),
    ];
  },
});

/** Only a public file has a `createdKey` that is not empty, and only those are listed. */
type AssetRow = AssetFacts & { id: string; createdKey: string; erased?: true };

export const assets: Collection<AssetRow> = {
  name: 'assets',
  fields: { createdKey: 'string' },
  indexes: [['createdKey']],
};

export const assetProjection = projection(asset, {
  version: 'assets-3',
  collections: [assets],
  project(event, { id }) {
    if (event.type === 'AssetPieceStored') return [];
    const { facts } = asset.evolve(asset.initial, event);
    const row: AssetRow = facts
      ? { ...facts, id, createdKey: facts.private ? '' : sortable(facts.at) + id }
      : { id, contentType: '', size: 0, at: event.at, createdKey: '', erased: true };
    return [upsert(assets, id, () => row)];
  },
});

/** Those of the files that exist, by id. */
export async function storedAssets(documents: Documents, ids: readonly string[]): Promise<Map<string, AssetFacts>> {
  const rows = ids.length === 0 ? [] : await documents.getMany(assets, ids);
  return new Map([...rows].filter(([, { erased }]) => !erased));
}

export const links: Collection<{ id: string; url: string }> = { name: 'links', fields: {}, indexes: [] };

export const linkProjection = projection(storedLink, {
  version: 'links-1',
  collections: [links],
  project: ({ url }, { id }) => [upsert(links, id, () => ({ id, url }))],
});

/** A field is known once its button has been sent, so that "those who have not answered" works before anyone has. */
export const buttonProjection = projection(storedButton, {
  version: 'buttons-1',
  collections: [fieldNames],
  project: ({ set }) => Object.keys(set).map(keepFieldName),
});
