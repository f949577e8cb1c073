import { dayMs } from '../../domain/kernel/wall-clock.js';

const names = [
  'Анна',
  'Борис',
  'Вера',
  'Глеб',
  'Дарья',
  'Егор',
  'Жанна',
  'Захар',
  'Ирина',
  'Кирилл',
  'Лидия',
  'Максим',
];
const zoneOfCity: Record<string, string> = {
  Казань: 'Europe/Moscow',
  Москва: 'Europe/Moscow',
  Самара: 'Europe/Samara',
  Владивосток: 'Asia/Vladivostok',
};
/** Those with no city have no zone either. */
const cities = [...Object.keys(zoneOfCity), ''];

interface SamplePerson {
  id: string;
  telegramId: number;
  name: string;
  role: 'leader' | 'member';
  leaderId: string;
  funnelStage: number;
  idleDays: number;
  joinedDaysAgo: number;
  source: string;
  consents: boolean;
  city: string;
}

const leaderOf = (id: string, telegramId: number, name: string): SamplePerson => ({
  id,
  telegramId,
  name,
  role: 'leader',
  leaderId: '',
  funnelStage: 9,
  idleDays: 0,
  joinedDaysAgo: 120,
  source: '',
  consents: true,
  city: 'Казань',
});

export const sampleLeader = leaderOf('u-1', 1001, 'Ольга');
export const otherLeader = leaderOf('u-2', 1002, 'Павел');

export const sampleChannel = { id: -1001000000001, title: 'Новости клуба', username: 'club_news' };

/** A structure large enough to watch being sent to, and a second one that must hear nothing. */
export const sampleMembers: readonly SamplePerson[] = Array.from({ length: 240 }, (_, index) => ({
  id: `u-${index + 3}`,
  telegramId: 1003 + index,
  name: names[index % names.length] ?? '',
  role: 'member',
  leaderId: index % 6 === 3 ? otherLeader.id : sampleLeader.id,
  funnelStage: [4, 8, 5, 3, 1, 2, 6, 7, 8, 3, 2][index % 11] ?? 1,
  idleDays: (index * 17) % 45,
  joinedDaysAgo: ((index * 17) % 45) + (index % 4) ** 3,
  source: ['invite', 'webinar', 'invite', 'channel', 'invite'][index % 5] ?? '',
  consents: index % 13 !== 2,
  city: cities[index % cities.length] ?? '',
}));

export const describeSample = ({ leaderId, consents, funnelStage, idleDays }: SamplePerson): string =>
  leaderId !== sampleLeader.id
    ? "in another leader's structure"
    : consents
      ? `stage ${funnelStage}, ${idleDays === 0 ? 'active today' : `inactive for ${idleDays} days`}`
      : 'no marketing consent';

export function sampleCsv(now: number): string {
  const rows = [sampleLeader, otherLeader, ...sampleMembers].map((person) => [
    person.id,
    person.name,
    person.telegramId,
    person.role,
    person.leaderId,
    person.funnelStage,
    new Date(now - person.idleDays * dayMs).toISOString(),
    person.consents ? 'yes' : 'no',
    person.city,
    zoneOfCity[person.city] ?? '',
    `club_${person.telegramId}`,
    person.source,
    new Date(now - person.joinedDaysAgo * dayMs).toISOString(),
  ]);
  return [
    'id,name,telegram_id,role,leader_id,funnel_stage,last_active_at,optin_marketing,city,vestnik_timezone,vestnik_username,source,vestnik_joined_at',
    ...rows,
  ].join('\n');
}
