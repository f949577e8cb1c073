import fc from 'fast-check';
import assert from 'node:assert/strict';
import { listScreen } from '../../../adapters/inbound/telegram/screens/broadcast-list.js';
import { parseTypedTime, showDate, tomorrowAt } from '../../../adapters/inbound/telegram/typed-time.js';
import { sayIn } from '../../../adapters/inbound/telegram/words.js';
import { defaultSegments, segmentPresetsSchema } from '../../../application/audiences/segment-presets.js';
import type { BroadcastView } from '../../../application/broadcasts/views.js';
import { parseTypedButtons } from '../../../application/content/telegram/typed-buttons.js';
import { broadcastStatuses } from '../../../domain/broadcasts/broadcast.js';

describe('a typed time', () => {
  const read = (text: string, now = '2026-12-25T12:00+03:00', zone = 'Europe/Moscow') => {
    const typed = parseTypedTime(text, Date.parse(now), zone);
    return typed.ok
      ? new Date(typed.value.at).toISOString().slice(0, 16) + (typed.value.occursTwice ? ' twice' : '')
      : typed.refusal.code;
  };
  const examples = {
    '25.12.2026 18:00': '2026-12-25T15:00',
    '25.12.26, 18:00': '2026-12-25T15:00',
    '25.12 18:00': '2026-12-25T15:00',
    '2026-12-25 18:00': '2026-12-25T15:00',
    '18:00': '2026-12-25T15:00',
    'в 18:00': '2026-12-25T15:00',
    '9:30': '2026-12-26T06:30',
    ' Завтра в 10:00 ': '2026-12-26T07:00',
    'tomorrow 10:00': '2026-12-26T07:00',
    '05.01 10:00': '2027-01-05T07:00',
    '24.12 18:00': 'time-past',
    'сегодня 12:00': 'time-past',
    '31.02.2027 10:00': 'time-impossible',
    '12.25.2026 10:00': 'time-impossible',
    '24:00': 'time-impossible',
    '25.12.2026': 'time-unreadable',
    'когда-нибудь 10:00': 'time-unreadable',
  };
  for (const [text, expected] of Object.entries(examples))
    it(`reads "${text}" as ${expected}`, () => assert.equal(read(text), expected));

  it('is refused when a clock change skips it', () =>
    assert.equal(read('28.03.2027 02:30', undefined, 'Europe/Berlin'), 'time-skipped'));

  it('takes the first occurrence still ahead when a clock change repeats it, and says so', () => {
    assert.equal(read('31.10.2027 02:30', undefined, 'Europe/Berlin'), '2027-10-31T00:30 twice');
    assert.equal(read('02:30', '2027-10-31T00:45Z', 'Europe/Berlin'), '2027-10-31T01:30 twice');
  });

  it('keeps "tomorrow at 10:00" across a clock change', () =>
    assert.equal(tomorrowAt(10, Date.parse('2027-03-27T22:30Z'), 'Europe/Berlin'), Date.parse('2027-03-28T08:00Z')));

  it('reads back whatever the bot shows, in any zone', () => {
    const zones = fc.constantFrom('Europe/Berlin', 'America/Santiago', 'Australia/Lord_Howe', 'Asia/Kathmandu');
    const now = Date.parse('2026-12-25T12:00Z');
    fc.assert(
      fc.property(zones, fc.integer({ min: 1, max: 1_000_000 }), (zone, minutes) => {
        const shown = showDate(now + minutes * 60_000, zone);
        const typed = parseTypedTime(shown, now, zone);
        assert.equal(typed.ok && showDate(typed.value.at, zone), shown);
      }),
    );
  });
});

describe('typed link buttons', () => {
  it('are a label and a link on each line', () =>
    assert.deepEqual(parseTypedButtons('Шаг 1 - старт — https://example.org/a-b\n\nЧат | t.me/chat'), {
      ok: true,
      value: [[{ text: 'Шаг 1 - старт', url: 'https://example.org/a-b' }], [{ text: 'Чат', url: 'https://t.me/chat' }]],
    }));

  it('may be answers, for those who may ask, and then set only a field of their own kind', () => {
    const typed = 'Приду - Оплачено = да, конечно';
    const value = [[{ text: 'Приду', set: { answer_оплачено: 'да, конечно' } }]];
    assert.deepEqual(parseTypedButtons(typed, { answers: true }), { ok: true, value });
    assert.equal(parseTypedButtons(typed).ok, false);
  });

  it('are refused without a label', () => assert.equal(parseTypedButtons('- https://example.org').ok, false));
});

describe('segment presets', () => {
  const accepts = (...presets: object[]) => segmentPresetsSchema.safeParse(presets).success;
  it('take the defaults, and one title for both languages', () => {
    assert.deepEqual(segmentPresetsSchema.parse(defaultSegments), defaultSegments);
    assert.deepEqual(segmentPresetsSchema.parse([{ key: 'vip', title: 'VIP' }])[0].title, { ru: 'VIP', en: 'VIP' });
  });
  it('refuse a misspelt condition, which would mean everyone', () =>
    assert.equal(accepts({ key: 'a', title: 'A', segment: { stageMin: 3 } }), false));
  it('refuse keys that clash or would not fit a button', () => {
    assert.equal(accepts({ key: 'a', title: 'A' }, { key: 'a', title: 'B' }), false);
    assert.equal(accepts({ key: 'a:7', title: 'A' }), false);
  });
});

describe('the list of broadcasts', () => {
  const view = (changes: object) =>
    ({
      id: 'f'.repeat(36),
      channel: 'telegram',
      content: { text: '😀'.repeat(4096), media: [{ type: 'photo', fileId: 'x' }] },
      cause: { code: 'other', detail: '😀'.repeat(1000) },
      audience: { leaderId: 'lead' },
      leftOut: {},
      sendAt: 0,
      startedAt: 0,
      stats: { total: 9_000_000, sent: 4_000_000, pending: 1_000_000 },
      ...changes,
    }) as BroadcastView;

  it('gives each status its badge', () => {
    const { text } = listScreen(
      broadcastStatuses.map((status) => view({ status })),
      sayIn('ru'),
      'UTC',
    );
    assert.deepEqual(
      [...text.matchAll(/^\d\. (.+?) ·/gm)].map(([, badge]) => badge),
      [
        '📝 Черновик',
        '🕐 Запланирована',
        '📤 Отправляется',
        '⏸ На паузе',
        '✅ Готово',
        '✖️ Отменена',
        '⚠️ Ошибка',
        '⏳ На согласовании',
        '⛔ Отклонена',
      ],
    );
  });

  it("fits twenty of the longest entries within Telegram's limits", () => {
    for (const status of broadcastStatuses) {
      const { text, buttons } = listScreen(Array(20).fill(view({ status })), sayIn('ru'), 'UTC');
      assert.ok(text.length <= 4096 && text.includes('\n20. ') && !/\p{Surrogate}/u.test(text), status);
      assert.ok(
        buttons!.flat().length <= 100 && buttons!.flat().every((one) => Buffer.byteLength(one.callback_data) <= 64),
      );
    }
  });
});
