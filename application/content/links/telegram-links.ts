import { type Link, urlsIn } from '../../../domain/content/link.js';
import type { Entity, TelegramContent } from '../../../domain/content/telegram-content.js';
import { telegramSizeFault } from '../../../domain/content/template-check.js';
import { type Person, valuesOf } from '../../../domain/content/template-text.js';
import type { App } from '../../runtime/app.js';
import { linkOf, storeLinks, type Tracker, trackerFor } from './links.js';

/** An address in the text keeps its look, and gets a hidden link as any other words would. */
function linkedEntities({ text = '', entities = [] }: TelegramContent): Entity[] {
  const kept = entities.filter(({ type }) => type !== 'url');
  const closed = kept.filter(({ type }) => ['text_link', 'text_mention', 'code', 'pre'].includes(type));
  const bare = urlsIn(text)
    .filter(
      ({ start, url }) => !closed.some(({ offset, length }) => offset < start + url.length && start < offset + length),
    )
    .map(({ start, url }) => ({ type: 'text_link', offset: start, length: url.length, url }));
  return [...kept, ...bare].sort((a, b) => a.offset - b.offset);
}

export function telegramLinks(content: TelegramContent): Link[] {
  const links = [...linkedEntities(content), ...(content.buttons ?? []).flat()].flatMap(
    ({ url = '' }) => linkOf(url) ?? [],
  );
  return [...new Map(links.map((link) => [link.id, link])).values()];
}

export function withTrackedLinks(content: TelegramContent, person: Person, { click }: Tracker): TelegramContent {
  // Its rendering will refuse it, and the links would hold the same values.
  if (telegramSizeFault(content, person)) return content;
  return withLinks(content, (link) => click(link, valuesOf(person)));
}

/** A post's links. Nothing is filled in there, so an address that looks like a template is left as it is. */
export const postLinks = (content: TelegramContent): Link[] =>
  telegramLinks(content).filter(({ url }) => !url.includes('{{'));

/** For a post, whose readers all follow the same links. */
export async function withCountedLinks(app: App, job: string, content: TelegramContent): Promise<TelegramContent> {
  const links = postLinks(content);
  await storeLinks(app, links);
  const { click } = trackerFor((await app.installation()).sign, app.publicUrl ?? '', job)({ order: '', who: '' });
  return withLinks(content, (link) => (links.some(({ id }) => id === link.id) ? click(link, () => '') : undefined));
}

function withLinks(content: TelegramContent, addressOf: (link: Link) => string | undefined): TelegramContent {
  const tracked = <Linked extends { url?: string }>(linked: Linked): Linked => {
    const link = linkOf(linked.url ?? '');
    return link ? { ...linked, url: addressOf(link) ?? linked.url } : linked;
  };
  const entities = linkedEntities(content).map(tracked);
  const buttons = content.buttons?.map((row) => row.map(tracked));
  return { ...content, ...(entities.length > 0 && { entities }), ...(buttons && { buttons }) };
}
