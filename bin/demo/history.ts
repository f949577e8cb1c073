import { saveSegment } from '../../application/audiences/saved-segments.js';
import { actingAs, type App } from '../../application/runtime/app.js';
import { operator } from '../../domain/access/actor.js';
import type { BroadcastSpec } from '../../domain/broadcasts/broadcast.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { valueOf } from '../commands/support/value-of.js';
import { openApp } from '../modules/container.js';
import type { Settings } from '../settings/settings.js';
import { type Fate, type PastBroadcast, recordPast } from './past-broadcast.js';
import { otherLeader, sampleMembers } from './sample.js';

// The weeks before the demo began, so that the reports and the segments have something to show.

const list = 'club-letter';
const site = 'https://example.org/club';

const titles = [
  'Открыта запись на зимний курс',
  'Встреча клуба в пятницу',
  'Три совета новичкам',
  'Итоги месяца',
  'Последние места на вебинар',
  'Новая подборка материалов',
  'Скидка для своих',
  'Ответы на ваши вопросы',
  'Кто придёт в субботу?',
  'Расписание на неделю',
  'Запись вебинара готова',
  'Знакомьтесь: новые наставники',
];

/** Longer ago than every round, so that only the archived letter loses its detail. */
export const retentionDays = 45;

const archived = { name: 'Архив: первое письмо клуба', daysAgo: retentionDays + 5 };

/** The last is three days old, so that no limit on what a person gets is used up. */
const daysAgoOf = (round: number): number => 3 + (titles.length - 1 - round) * 3;

/** The same number from 0 to 99 each time, for the same two. */
const chance = (person: number, round: number): number => (person * 37 + round * 53) % 100;

const readers = Array.from({ length: 90 }, (_, index) => ({
  id: `reader-${index + 1}`,
  source: ['site', 'site', 'webinar', 'fair'][index % 4] ?? '',
  joinedDaysAgo: (index * 29) % 71,
  /** Those who leave do so from the last letter or the one before it. */
  leavesIn: index % 15 === 2 ? titles.length - 2 - (index % 2) * 2 : Infinity,
}));

export const readersCsv = (now: number): string =>
  [
    'id,email,lists,source,vestnik_joined_at,optin_marketing,status',
    ...readers.map(({ id, source, joinedDaysAgo, leavesIn }) => [
      id,
      `${id}@example.org`,
      list,
      source,
      new Date(now - joinedDaysAgo * dayMs).toISOString(),
      ...(leavesIn === Infinity ? ['yes', 'active'] : ['no', 'unsubscribed']),
    ]),
  ].join('\n');

function fateOf(person: number, round: number, isMail: boolean): Fate {
  const [luck, appeal] = [chance(person, round), 6 + ((round * 7) % 24)];
  if (luck >= 98) return 'failed';
  // Only the bot hears replies.
  if (!isMail && luck >= 96 - (round % 4)) return 'replied';
  return luck < appeal ? 'clicked' : luck < appeal + 30 ? 'opened' : 'sent';
}

/** Letters and Telegram messages take turns, and every other one of those is a leader's. */
function pastOf(name: string, round: number, now: number, daysAgo = daysAgoOf(round)): PastBroadcast {
  const [isMail, authorId] = [round % 2 === 0, round % 4 === 1 ? otherLeader.id : null];
  const people: { id: string; joinedDaysAgo: number; leavesIn?: number }[] = isMail
    ? readers.filter(({ leavesIn }) => leavesIn >= round)
    : sampleMembers.filter(({ consents, leaderId }) => consents && (authorId ?? leaderId) === leaderId);
  const written: Pick<BroadcastSpec, 'channel' | 'audience' | 'content'> = isMail
    ? {
        channel: 'email',
        audience: { lists: [list] },
        content: { subject: name, html: `<h1>${name}</h1><p><a href="${site}">Подробнее</a></p>` },
      }
    : {
        channel: 'telegram',
        audience: authorId ? { leaderId: authorId } : { everyone: true },
        content: { text: name, buttons: [[{ text: 'Подробнее', url: site }]] },
      };
  return {
    spec: {
      ...written,
      name,
      category: 'marketing',
      tracking: { clicks: true },
      sendAt: null,
      onUnknown: 'resend',
      paid: false,
      priority: 0,
    },
    authorId,
    at: now - daysAgo * dayMs,
    recipients: people
      .filter(({ joinedDaysAgo }) => joinedDaysAgo > daysAgo)
      .map(({ id, leavesIn }, place) => ({
        id,
        fate: leavesIn === round ? 'unsubscribed' : fateOf(place, round, isMail),
      })),
  };
}

async function record(app: App): Promise<void> {
  await app.installation();
  await recordPast(app, pastOf(archived.name, 0, app.clock.now(), archived.daysAgo));
  for (const [round, name] of titles.entries()) await recordPast(app, pastOf(name, round, app.clock.now()));
  valueOf(
    await saveSegment(app, operator, 'Новички и лидеры', { anyOf: [{ joinedWithinDays: 14 }, { role: 'leader' }] }),
  );
}

/** Call it before the service starts. */
export async function recordHistory(settings: Settings): Promise<void> {
  const { app, close } = await openApp(settings);
  await record(actingAs(app, operator)).finally(close);
}
