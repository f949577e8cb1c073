import { saveSubscriber } from '../../../../application/people/commands.js';
import { formatWall, wallOf } from '../../../../domain/kernel/wall-clock.js';
import { timezoneOf } from '../../../../domain/people/timezone.js';
import type { Feature, Handler, Visit } from '../feature.js';
import { button, type Screen } from '../screen.js';
import { lines, type Words } from '../words.js';
import { pleaseJoin } from './menu.js';

const zoneData = 'vestnik:zone';

/** One city for each hour from UTC+2 to UTC+12. Any other zone is typed. */
const cities: Record<string, Words> = {
  'Europe/Kaliningrad': ['Калининград', 'Kaliningrad'],
  'Europe/Moscow': ['Москва', 'Moscow'],
  'Europe/Samara': ['Самара', 'Samara'],
  'Asia/Yekaterinburg': ['Екатеринбург', 'Yekaterinburg'],
  'Asia/Omsk': ['Омск', 'Omsk'],
  'Asia/Krasnoyarsk': ['Красноярск', 'Krasnoyarsk'],
  'Asia/Irkutsk': ['Иркутск', 'Irkutsk'],
  'Asia/Yakutsk': ['Якутск', 'Yakutsk'],
  'Asia/Vladivostok': ['Владивосток', 'Vladivostok'],
  'Asia/Magadan': ['Магадан', 'Magadan'],
  'Asia/Kamchatka': ['Камчатка', 'Kamchatka'],
};

/** By its IANA name, the city in that name, or the city on its button. */
function zoneNamed(text: string): string | undefined {
  const name = text.replace(/\s+/g, '_').toLowerCase();
  return (
    Object.entries(cities).find(([, [russian]]) => russian.toLowerCase() === name)?.[0] ??
    Intl.supportedValuesOf('timeZone').find((zone) => zone.toLowerCase().endsWith(`/${name}`)) ??
    // A bare abbreviation is a trap: to Intl, BST is Bangladesh.
    (name.includes('/') || name === 'utc' ? timezoneOf(text) : undefined)
  );
}

function zoneScreen({ app, say }: Visit, chosen: string | null, notice?: string): Screen {
  const clockIn = (zone: string): string => formatWall(wallOf(app.clock.now(), zone)).slice(11);
  const now = `${chosen ?? app.timezone}, ${clockIn(chosen ?? app.timezone)}`;
  const all = Object.entries(cities).map(([zone, city]) =>
    button(`${zone === chosen ? '✅ ' : ''}${say(...city)} · ${clockIn(zone)}`, `${zoneData}:${zone}`),
  );
  return {
    text: lines(
      notice,
      chosen === null
        ? say(`🕐 Часовой пояс не выбран. Пока действует ${now}.`, `🕐 No time zone is chosen. For now it is ${now}.`)
        : say(`🕐 Ваш часовой пояс: ${now}.`, `🕐 Your time zone: ${now}.`),
      say(
        'Чтобы сообщения приходили вовремя, выберите город, где сейчас столько же, сколько у вас. Или напишите свою столицу латиницей: /timezone Almaty',
        'So that messages come at the right hour, choose the city whose clock shows your time. Or type your capital or largest city: /timezone Berlin',
      ),
    ),
    buttons: all.flatMap((_, place) => (place % 2 === 0 ? [all.slice(place, place + 2)] : [])),
  };
}

const choose: Handler = async (visit, name) => {
  const { app, actor, person, say, show, refuse, tapped } = visit;
  const timezone = name === '' ? undefined : zoneNamed(name);
  if (!person || timezone === undefined) {
    const unknown = name === '' ? undefined : say('⚠️ Такой пояс не найден.', '⚠️ No such zone was found.');
    await show(person ? zoneScreen(visit, person.timezone, unknown) : pleaseJoin(say));
    return;
  }
  const saved = await saveSubscriber(app, actor, { id: person.id, timezone });
  if (!saved.ok) return refuse(saved.refusal);
  await show(zoneScreen(visit, saved.value.timezone), tapped);
};

export const timezone: Feature = {
  commands: [{ name: 'timezone', description: ['Часовой пояс', 'Time zone'], navigation: true, run: choose }],
  menu: [{ label: ['🕐 Часовой пояс', '🕐 Time zone'], callback: zoneData }],
  callbacks: { [zoneData]: choose, [`${zoneData}:`]: choose },
};
