import { z } from 'zod';
import { badRequest } from './refusal.js';
import type { Entity, MessageBody } from './types.js';

const MAX_TEXT = 4096;
const MAX_CAPTION = 1024;
const MAX_ENTITIES = 100;
const MAX_ENTITY_BYTES = 9500;
const BYTES_PER_ENTITY = 12;

const entityTypes = new Set(
  `mention hashtag cashtag bot_command url email phone_number bold italic underline strikethrough spoiler blockquote
  expandable_blockquote code pre text_link text_mention custom_emoji date_time`.split(/\s+/),
);
const requiredField = new Map<string, keyof Entity>([
  ['text_link', 'url'],
  ['text_mention', 'user'],
  ['custom_emoji', 'custom_emoji_id'],
]);

export const entitiesSchema = z
  .array(z.looseObject({ type: z.string(), offset: z.int(), length: z.int(), url: z.string().optional() }))
  .optional();

export const codePoints = (text: string): number =>
  text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);

export function checkedText(text = '', entities: Entity[] = []): MessageBody {
  if (text === '') throw badRequest('message text is empty');
  if (text.trim() === '') throw badRequest('text must be non-empty');
  if (codePoints(text.trim()) > MAX_TEXT) throw badRequest('message is too long');
  const kept = checkedEntities(text, entities);
  return kept.length > 0 ? { text, entities: kept } : { text };
}

export function checkedCaption(caption = '', entities: Entity[] = []): MessageBody {
  if (codePoints(caption.trim()) > MAX_CAPTION) throw badRequest('message caption is too long');
  const kept = checkedEntities(caption, entities);
  if (caption.trim() === '') return {};
  return kept.length > 0 ? { caption, caption_entities: kept } : { caption };
}

function checkedEntities(text: string, entities: Entity[]): Entity[] {
  if (/\p{Surrogate}/u.test(text)) throw badRequest('strings must be encoded in UTF-8');
  for (const entity of entities) {
    checkKind(entity);
    checkRange(text, entity);
  }
  // Telegram drops empty and surplus entities without a word.
  const kept = entities.filter(({ length }) => length > 0).slice(0, MAX_ENTITIES);
  const bytes = kept.reduce((sum, { url = '' }) => sum + BYTES_PER_ENTITY + Buffer.byteLength(url), 0);
  if (bytes > MAX_ENTITY_BYTES) throw badRequest('ENTITIES_TOO_LONG');
  return kept;
}

function checkKind(entity: Entity): void {
  if (!entityTypes.has(entity.type)) throw badRequest("can't parse MessageEntity: Unsupported type specified");
  const field = requiredField.get(entity.type);
  if (field && entity[field] === undefined) throw badRequest(`can't parse MessageEntity: Can't find field "${field}"`);
  if (entity.type === 'text_link') checkLink('entity URL', entity.url ?? '');
}

function checkRange(text: string, { offset, length }: Entity): void {
  if (offset < 0) throw badRequest(`receive an entity with incorrect offset ${offset}`);
  if (length < 0) throw badRequest(`receive an entity with incorrect length ${length}`);
  if (length === 0) return;
  const end = offset + length;
  const splitsPair = (at: number): boolean => /[\udc00-\udfff]/.test(text.charAt(at));
  const byteOffset = (at: number): number => Buffer.byteLength(text.slice(0, at + 1));
  const entity = `entity beginning at UTF-16 offset ${offset}`;
  if (offset > text.length) throw badRequest(`entity begins after the end of the text at UTF-16 offset ${offset}`);
  if (end > text.length) throw badRequest(`${entity} ends after the end of the text at UTF-16 offset ${end}`);
  if (splitsPair(offset)) {
    throw badRequest(`entity begins in a middle of a UTF-16 symbol at byte offset ${byteOffset(offset)}`);
  }
  if (splitsPair(end)) {
    throw badRequest(`${entity} ends in a middle of a UTF-16 symbol at byte offset ${byteOffset(end)}`);
  }
}

/** Telegram takes tg: links, and web addresses with a dotted host, with or without a scheme. */
export function checkLink(what: string, link: string): void {
  const invalid = (reason: string): Error => badRequest(`${what} '${link}' is invalid: ${reason}`);
  if (/^(tg|ton):\S+$/i.test(link)) return;
  const hasScheme = /^[a-z][a-z\d+-]*:(?!\d)/i.test(link);
  if (hasScheme && !/^https?:\/\//i.test(link)) throw invalid('Unsupported URL protocol');
  const address = hasScheme ? link : `http://${link}`;
  if (!URL.canParse(address) || !/[.:]/.test(new URL(address).hostname)) throw invalid('Wrong HTTP URL');
}
