import { countButtonTap } from '../../../../application/engagement/unsubscribe.js';
import { setConsent } from '../../../../application/people/commands.js';
import { muteBot } from '../../../../application/people/telegram-people.js';
import { sampleUnsubscribeCallback, unsubscribeCallback } from '../../../../domain/content/telegram-content.js';
import { asksToStop } from '../../../../domain/conversations/stop-words.js';
import { hasMuted } from '../../../../domain/people/bots.js';
import { categories, type Category, type ConsentWay } from '../../../../domain/people/consent.js';
import type { Muting } from '../../../../domain/people/subscriber-rules.js';
import type { SubscriberRow } from '../../../../projections/people/subscribers.js';
import type { Feature, Handler, Visit } from '../feature.js';
import { type Button, button, type Screen } from '../screen.js';
import { lines, type Say, type Words } from '../words.js';
import { pleaseJoin } from './menu.js';

const titles: Record<Category, Words> = {
  marketing: ['Новости и предложения', 'News and offers'],
  urgent: ['Срочные сообщения', 'Urgent messages'],
  digest: ['Дайджесты', 'Digests'],
  report: ['Отчёты', 'Reports'],
};

/** A button names the state that it leads to, so a double tap does not switch back. */
const switchData = (category: Category, allowed: boolean): string => `consent:${category}:${allowed ? 'on' : 'off'}`;

export const consentQuestion = (text: string, say: Say): Screen => ({
  text,
  buttons: [
    [
      button(say('✅ Да, получать', '✅ Yes, I agree'), switchData('marketing', true)),
      button(say('Нет', 'No'), switchData('marketing', false)),
    ],
  ],
});

/** `offerToMute` is for someone who has just withdrawn, and may have meant only this bot. */
function switches({ app, bot, say }: Visit, person: SubscriberRow, { offerToMute = false } = {}): Screen {
  const { consent } = person;
  const muted = hasMuted(person, 'marketing', bot.settings.name);
  const severalBots = app.senders.filter(({ channel }) => channel === 'telegram').length > 1;
  const muting: Button[] = [];
  if (muted) muting.push(button(say('🔔 Включить этого бота', '🔔 Unmute this bot'), 'consent:bot:unmute'));
  else if (severalBots && offerToMute) {
    muting.push(
      button(
        say('🔇 Вместо этого отключить только этого бота', '🔇 Mute only this bot instead'),
        'consent:bot:instead',
      ),
    );
  } else if (severalBots && consent.marketing) {
    muting.push(button(say('🔇 Отключить только этого бота', '🔇 Mute only this bot'), 'consent:bot:mute'));
  }
  return {
    text: lines(
      consent.marketing
        ? say('🔔 Вы подписаны на новости и предложения.', '🔔 You get news and offers.')
        : say('🔕 Вы отписаны от новостей и предложений.', '🔕 You are unsubscribed from news and offers.'),
      !consent.marketing &&
        app.senders.length > 1 &&
        say('Это относится ко всем нашим ботам и письмам.', 'This covers all our bots and our email.'),
      muted &&
        say(
          '🔇 Этот бот отключён: он не пришлёт вам ни новостей, ни дайджестов.',
          '🔇 This bot is muted: it sends you no news, offers or digests.',
        ),
      say('Нажмите, чтобы включить или выключить:', 'Tap to switch on or off:'),
    ),
    buttons: [
      ...categories.map((category) => [
        button(
          `${consent[category] ? '✅' : '🚫'} ${say(...titles[category])}`,
          switchData(category, !consent[category]),
        ),
      ]),
      ...muting.map((one) => [one]),
    ],
  };
}

const setMuting =
  (muting: Muting): Handler =>
  async (visit) => {
    const saved = await muteBot(visit.app, visit.actor, muting);
    if (!saved.ok) return visit.refuse(saved.refusal);
    await visit.show(switches(visit, saved.value), visit.tapped);
  };

const set =
  (category: Category, allowed: boolean, { inPlace, via = 'bot' }: { inPlace: boolean; via?: ConsentWay }): Handler =>
  async (visit) => {
    const { app, actor, person, say, show, refuse, tapped } = visit;
    if (!person) {
      await show(pleaseJoin(say));
      return;
    }
    const saved = await setConsent(app, actor, person.id, category, allowed, via);
    if (!saved.ok) return refuse(saved.refusal);
    const offerToMute = person.consent.marketing && !saved.value.consent.marketing;
    await show(switches(visit, saved.value, { offerToMute }), inPlace ? tapped : undefined);
  };

const stop = set('marketing', false, { inPlace: false });

const stopByButton: Handler = async (visit, argument) => {
  // The button stands under a broadcast, which must stay as it was sent.
  await set('marketing', false, { inPlace: false, via: 'button' })(visit, argument);
  const { app, bot, person, tapped } = visit;
  if (person && tapped !== undefined) await countButtonTap(app, person, bot.lane.id, tapped);
};

export const consent: Feature = {
  commands: [{ name: 'stop', description: ['Отписаться от рассылок', 'Unsubscribe'], run: stop }],
  async takesFreeText(visit, { text = '' }) {
    if (!asksToStop(text)) return false;
    await stop(visit, '');
    return true;
  },
  menu: [{ label: ['🔔 Подписки', '🔔 Subscriptions'], callback: 'consent:show' }],
  callbacks: {
    [unsubscribeCallback]: stopByButton,
    [sampleUnsubscribeCallback]: ({ say, tell }) =>
      tell(
        say(
          'Это предпросмотр. У получателей эта кнопка отписывает.',
          'This is a preview. For readers, this button unsubscribes.',
        ),
      ),
    async 'consent:show'(visit) {
      await visit.show(visit.person ? switches(visit, visit.person) : pleaseJoin(visit.say));
    },
    'consent:bot:mute': setMuting({ muted: true }),
    'consent:bot:instead': setMuting({ muted: true, keepOthers: true }),
    'consent:bot:unmute': setMuting({ muted: false }),
    ...Object.fromEntries(
      categories.flatMap((category) =>
        [true, false].map((allowed) => [switchData(category, allowed), set(category, allowed, { inPlace: true })]),
      ),
    ),
  },
};
