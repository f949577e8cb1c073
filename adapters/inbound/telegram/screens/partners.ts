import { audienceTest } from '../../../../application/audiences/members.js';
import { choicesOf } from '../../../../application/audiences/segment-presets.js';
import { requireLeader } from '../../../../application/people/leaders.js';
import { getSubscriber, listSubscribers } from '../../../../application/people/queries.js';
import { noSuchSubscriber } from '../../../../domain/people/subscriber-rules.js';
import type { SubscriberRow } from '../../../../projections/people/subscribers.js';
import { editedIn } from '../edited.js';
import type { Feature, Handler, Visit } from '../feature.js';
import { button, type Button } from '../screen.js';
import { packData, unpackData } from '../short-data.js';
import { showDate } from '../typed-time.js';
import { segmentData, segmentTitle } from '../wizard/segment-step.js';
import { excerpt, lines, type Say } from '../words.js';

const pageLength = 10;
const listData = 'vestnik:partners';
const pagePrefix = 'vestnik:partners:';
const cardPrefix = 'vestnik:partner:';

export const nameOf = ({ name }: SubscriberRow, say: Say): string =>
  excerpt(name ?? '', 48) || say('Без имени', 'No name');

async function showPage(visit: Visit, cursor?: string, over?: number): Promise<void> {
  const { app, actor, say } = visit;
  const allowed = await requireLeader(app, actor);
  const page = allowed.ok
    ? await listSubscribers(app, actor, { limit: pageLength, cursor, leaderId: actor.id })
    : allowed;
  if (!page.ok) return visit.refuse(page.refusal);
  const { items, nextCursor } = page.value;
  const buttons: Button[][] = [];
  for (const row of items) buttons.push([button(`👤 ${nameOf(row, say)}`, await packData(app, cardPrefix, row.id))]);
  buttons.push([
    ...(cursor === undefined ? [] : [button(say('⏮ В начало', '⏮ First page'), `${pagePrefix}=`)]),
    ...(nextCursor === null ? [] : [button(say('Дальше →', 'Next →'), await packData(app, pagePrefix, nextCursor))]),
  ]);
  const nobody = say('Пока никого. Ссылка-приглашение есть в меню.', 'Nobody yet. Your invite link is in the menu.');
  await visit.show({ text: lines(say('👥 Партнёры', '👥 Partners'), items.length === 0 && nobody), buttons }, over);
}

/** A way into the wizard for each of its segments that this partner is in, with the longest period that they fit. */
async function segmentsOf({ app, bot, actor, say }: Visit, partner: SubscriberRow): Promise<Button[][]> {
  const buttons: Button[][] = [];
  for (const preset of (await editedIn(bot)).segments) {
    for (const choice of choicesOf(preset).reverse()) {
      const { segment, days } = choice;
      const isMember =
        segment && (await audienceTest(app, { leaderId: actor.id, segment }, app.clock.now(), [partner]));
      if (!isMember?.(partner)) continue;
      const data = segmentData(preset.key, days);
      buttons.push([button(`📣 ${say('Написать', 'Write to')}: ${segmentTitle(choice, say)}`, data)]);
      break;
    }
  }
  return buttons;
}

const showCard: Handler = async (visit, argument) => {
  const { app, bot, actor, say } = visit;
  const id = await unpackData(app, argument);
  const found = id ? await getSubscriber(app, actor, id) : noSuchSubscriber();
  if (!found.ok) return visit.refuse(found.refusal);
  const { funnelStage, activeAt, consent, reachability } = found.value;
  // Activity is recorded once a day, so the hour would mislead.
  const day = activeAt === 0 ? '—' : showDate(activeAt, bot.settings.timezone).replace(/ .*/, '');
  const reach = !reachability.telegram
    ? say('🚫 Недоступен в Telegram', '🚫 Cannot be reached on Telegram')
    : consent.marketing
      ? say('🔔 Получает рассылки', '🔔 Gets broadcasts')
      : say('🔕 Нет согласия на рассылки', '🔕 Has not consented to broadcasts');
  await visit.show({
    text: lines(
      `👤 ${nameOf(found.value, say)}`,
      `${say('Этап воронки', 'Funnel stage')}: ${funnelStage ?? '—'}`,
      `${say('Последняя активность', 'Last active')}: ${day}`,
      reach,
    ),
    buttons: [...(await segmentsOf(visit, found.value)), [button(say('← Партнёры', '← Partners'), listData)]],
  });
};

export const partners: Feature = {
  menu: [{ label: ['👥 Партнёры', '👥 Partners'], callback: listData, leadersOnly: true }],
  callbacks: {
    [listData]: (visit) => showPage(visit),
    async [pagePrefix](visit, argument) {
      const cursor = await unpackData(visit.app, argument);
      await showPage(visit, cursor === '' ? undefined : cursor, visit.tapped);
    },
    [cardPrefix]: showCard,
  },
};
