import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { storeAsset } from '../../../application/content/assets.js';
import { acceptContent } from '../../../application/content/telegram/accept-content.js';
import { saveSubscriber } from '../../../application/people/commands.js';
import { operator } from '../../../domain/access/actor.js';
import type { MediaType, TelegramContent } from '../../../domain/content/telegram-content.js';
import { checkContent, contentRefusalCodes } from '../../../domain/content/telegram-limits.js';
import { personalise } from '../../../domain/content/template.js';
import { startApp } from '../../support/app.js';

const files = (...types: MediaType[]) => types.map((type) => ({ type, fileId: 'f' }));
const photos = (count: number) => files(...Array(count).fill('photo'));
const bigJpeg = Buffer.alloc(10_000_001, 'ffd8ff', 'hex');
const idOf = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
const assetId = idOf(bigJpeg);
/** The head of a PNG of 21 by 1. */
const strip = Buffer.from('89504e470d0a1a0a0000000d4948445200000015000000010802000000', 'hex');
const button = { text: 'Open', url: 'https://example.org' };
const rows = (count: number, width: number) => Array(count).fill(Array(width).fill(button));
const linked = (url: string) => ({ text: 'a', buttons: [[{ text: 'b', url }]] });
const styled = (entity: object, count = 1, text = 'a😀b') => ({
  text,
  entities: Array(count).fill({ type: 'bold', offset: 0, length: 1, ...entity }),
});

const accepted: Record<string, TelegramContent> = {
  '4096 code points, though they are twice as many UTF-16 units': { text: '😀'.repeat(4096) },
  'a caption of 1024': { text: 'я'.repeat(1024), media: photos(1) },
  'media without a caption': { media: files('animation') },
  'any uploaded file as a document': { media: [{ type: 'document', assetId }] },
  'ten photos and videos': { media: [...photos(9), ...files('video')] },
  '99 buttons': { text: 'a', buttons: [...rows(12, 8), ...rows(1, 3)] },
  '100 entities': styled({}, 100),
  'any number of entities that Telegram detects by itself': styled({ type: 'hashtag' }, 101),
  'a tg:// link': linked('tg://resolve?domain={{city}}'),
  'a Cyrillic host, and a spaced placeholder in the path': linked('https://пример.рф/{{ name | мой друг }}'),
  'a known field in another case': { text: '{{CITY}} {{номер договора}}' },
  'a text that is only a placeholder': { text: '{{name}}' },
  'a long fallback that some will not need': { text: `${'a'.repeat(4095)}{{name|${'b'.repeat(50)}}}` },
  'a text that fits only when a value is missing': { text: `${'a'.repeat(4096)}{{city}}` },
  'a poll at its limits': { poll: { question: '😀'.repeat(300), options: Array(12).fill('я'.repeat(100)) } },
  'escaped braces': { text: '\\{{nothing}}' },
};

const poll = { question: 'When?', options: ['Now', 'Later'] };

const refused: [string, TelegramContent, string, string][] = [
  ['a caption on a sticker', { text: 'a', media: files('sticker') }, 'text-not-allowed', 'text'],
  ['a text beside a poll', { text: 'a', poll }, 'text-not-allowed', 'text'],
  ['two voice messages as an album', { media: files('voice', 'voice') }, 'album-mixed', 'media.0.type'],
  [
    'a spoiler on a voice message',
    { media: [{ type: 'voice', fileId: 'f', spoiler: true }] },
    'media-not-visual',
    'media.0.spoiler',
  ],
  ['a caption above nothing', { text: 'a', captionAbove: true }, 'media-not-visual', 'captionAbove'],
  [
    'a video note from a URL',
    { media: [{ type: 'video_note', url: 'https://example.org/a.mp4' }] },
    'video-note-by-url',
    'media.0.url',
  ],
  ['a poll with a photo', { poll, media: photos(1) }, 'poll-with-media', 'media'],
  ['a blank option', { poll: { ...poll, options: ['Now', ' '] } }, 'poll-incomplete', 'poll.options.1'],
  ['a question of 301', { poll: { ...poll, question: 'я'.repeat(301) } }, 'poll-text-too-long', 'poll.question'],
  ['13 options', { poll: { ...poll, options: Array(13).fill('a') } }, 'too-many-options', 'poll.options'],
  ['an unknown field in a poll', { poll: { ...poll, question: '{{town}}?' } }, 'placeholder-unknown', 'poll.question'],
  [
    'an answer button that sets nothing',
    { text: 'a', buttons: [[{ text: 'b', set: {} }]] },
    'button-field-invalid',
    'buttons.0.0.set',
  ],
  [
    'a file that was never uploaded',
    { media: [{ type: 'photo', assetId: 'a' }] },
    'asset-not-found',
    'media.0.assetId',
  ],
  ['a picture as a video', { media: [{ type: 'video', assetId }] }, 'asset-wrong-kind', 'media.0.assetId'],
  ['too big a photo', { media: [{ type: 'photo', assetId }] }, 'asset-too-large', 'media.0.assetId'],
  ['too narrow a photo', { media: [{ type: 'photo', assetId: idOf(strip) }] }, 'photo-dimensions', 'media.0.assetId'],
  ['nothing', {}, 'content-empty', 'text'],
  ['only spaces', { text: ' \n\u200b' }, 'content-empty', 'text'],
  ['4097 characters', { text: 'a'.repeat(4097) }, 'text-too-long', 'text'],
  ['a text that no value makes fit', { text: `${'a'.repeat(4096)}{{name|b}}` }, 'text-too-long', 'text'],
  ['a caption of 1025', { text: 'a'.repeat(1025), media: photos(1) }, 'caption-too-long', 'text'],
  ['half of an emoji', { text: 'a\ud83d' }, 'text-malformed', 'text'],
  ['101 entities', styled({}, 101), 'too-many-entities', 'entities'],
  [
    '10 KB of links',
    styled({ type: 'text_link', url: `https://a.org/${'a'.repeat(990)}` }, 10),
    'entities-too-long',
    'entities',
  ],
  ['an entity past the end', styled({ length: 5 }), 'entity-invalid', 'entities.0'],
  ['an empty entity beside a placeholder', styled({ length: 0 }, 1, '{{name}}'), 'entity-invalid', 'entities.0'],
  ['an entity that splits an emoji', styled({ length: 2 }), 'entity-invalid', 'entities.0'],
  ['an unknown entity', styled({ type: 'blink' }), 'entity-invalid', 'entities.0.type'],
  ['a link without a URL', styled({ type: 'text_link' }), 'entity-invalid', 'entities.0.url'],
  [
    'a bad link on a placeholder',
    styled({ type: 'text_link', url: 'x' }, 1, '{{name}}'),
    'url-invalid',
    'entities.0.url',
  ],
  ['a script as a link', linked('javascript:alert(1)'), 'url-invalid', 'buttons.0.0.url'],
  ['a host without a dot', linked('http://localhost/a'), 'url-invalid', 'buttons.0.0.url'],
  ['a path as media', { media: [{ type: 'photo', url: 'photo.png' }] }, 'url-invalid', 'media.0.url'],
  ['eleven photos', { media: photos(11) }, 'album-too-large', 'media'],
  ['a document among photos', { media: files('photo', 'document') }, 'album-mixed', 'media.1.type'],
  ['an album of animations', { media: files('animation', 'animation') }, 'album-mixed', 'media.0.type'],
  ['buttons under an album', { media: photos(2), buttons: rows(1, 1) }, 'album-with-buttons', 'buttons'],
  ['100 buttons, leaving none to unsubscribe', { text: 'a', buttons: rows(20, 5) }, 'too-many-buttons', 'buttons'],
  ['nine buttons in a row', { text: 'a', buttons: rows(1, 9) }, 'button-row-too-long', 'buttons.0'],
  ['a blank label', { text: 'a', buttons: [[{ ...button, text: ' ' }]] }, 'button-empty', 'buttons.0.0.text'],
  ['an unclosed placeholder', { text: 'Hi {{name}' }, 'placeholder-malformed', 'text'],
  ['a placeholder without a name', { text: '{{ |a}}' }, 'placeholder-malformed', 'text'],
  ['a placeholder in the host', linked('https://a.org{{city}}/'), 'placeholder-misplaced', 'buttons.0.0.url'],
  ['a placeholder as the whole link', linked('{{city}}'), 'placeholder-misplaced', 'buttons.0.0.url'],
  [
    'a placeholder in media',
    { media: [{ type: 'photo', url: 'https://a.org/{{city}}' }] },
    'placeholder-misplaced',
    'media.0.url',
  ],
  ['an unknown field, even with a fallback', { text: '{{nmae|друг}}' }, 'placeholder-unknown', 'text'],
  ['an unknown field in a link', linked('https://a.org/{{town}}'), 'placeholder-unknown', 'buttons.0.0.url'],
];

describe('accepting content', () => {
  let node: Awaited<ReturnType<typeof startApp>>;
  before(async () => {
    node = await startApp();
    await saveSubscriber(node.app, operator, { id: 'u-1', fields: { city: 'Казань', 'Номер договора': 7 } });
    await storeAsset(node.app, operator, bigJpeg);
    await storeAsset(node.app, operator, strip);
    await node.app.readModels.catchUp();
  });
  after(() => node.stop());

  const refusalOf = async (content: TelegramContent) => {
    const result = await acceptContent(node.app, content);
    return result.ok ? undefined : result.refusal;
  };

  for (const [what, content] of Object.entries(accepted)) {
    it(`takes ${what}`, async () => assert.equal(await refusalOf(content), undefined));
  }

  for (const [what, content, code, field] of refused) {
    it(`refuses ${what}`, async () => {
      const refusal = await refusalOf(content);
      assert.deepEqual([refusal?.code, refusal?.field], [code, `content.${field}`]);
    });
  }

  it('lists exactly the codes that it gives', () => {
    // A copy is measured only once it has a recipient, as large-input.spec.ts shows.
    assert.deepEqual(new Set([...refused.map(([, , code]) => code), 'copy-too-large']), new Set(contentRefusalCodes));
  });

  it('gives the values, for a door that words the refusal itself', async () => {
    assert.deepEqual((await refusalOf({ text: '😀'.repeat(4100) }))?.details, { length: 4100, limit: 4096 });
    const unknown = await refusalOf({ text: '{{town}}' });
    assert.deepEqual(unknown?.details, { name: 'town', known: 'name, city, Номер договора' });
  });

  it('refuses the copy of only the person whose value is too long', () => {
    const content = { text: `${'a'.repeat(4092)}{{name}}` };
    const fits = (name: string) => checkContent(personalise(content, { name, fields: {} })).ok;
    assert.deepEqual([fits('Анна'), fits('Мария')], [true, false]);
  });
});
