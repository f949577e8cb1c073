import { findByTelegram, noteActivity, noteBlocked } from '../../../application/people/telegram-people.js';
import { asError } from '../../../application/ports/observability.js';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';
import { noteChat, noteChatMoved } from '../../../application/posts/chats.js';
import { may } from '../../../domain/access/may.js';
import type { Bot, Visit } from './feature.js';
import { findRoute, type Route, typedCommand } from './find-route.js';
import { showHint, showKeyboard } from './screens/menu.js';
import type { Message } from './updates/update.js';
import { type Arrival, createVisit } from './visit.js';
import { endWizard, hasWizard, offerMessage } from './wizard/wizard.js';

/**
 * Acts on one update, and says whether it was ours. It throws only when a store is down, and the update must then
 * come again. Any other failure is logged and ends the update, since a repeat would fail in the same way.
 */
export async function dispatch(bot: Bot, arrival: Arrival): Promise<boolean> {
  const { incoming } = arrival;
  const route = findRoute(bot.features, incoming);
  try {
    return await act(bot, arrival, route);
  } catch (thrown) {
    if (thrown instanceof StoreUnavailable) throw thrown;
    bot.app.logger.error({ update: incoming.id, error: asError(thrown) }, 'update failed');
    if (bot.settings.updates === 'forwarded' && (!route || route.command?.navigation)) return false;
    const { show, say } = createVisit(bot, arrival, undefined);
    await show({ text: say('⚠️ Не получилось. Попробуйте ещё раз.', '⚠️ That did not work. Please try again.') });
    return true;
  }
}

async function act(bot: Bot, arrival: Arrival, route: Route | undefined): Promise<boolean> {
  const { incoming } = arrival;
  const { sender } = incoming;
  const alone = bot.settings.updates !== 'forwarded';
  if (incoming.kind === 'block') {
    await noteBlocked(bot.app, sender.id, incoming.blocked, bot.settings.name);
    return alone;
  }
  if (incoming.kind === 'promotion') {
    await noteChat(bot.app, incoming.facts, (await findByTelegram(bot.app, sender.id))?.id ?? null);
    return alone;
  }
  if (incoming.kind === 'migration') {
    await noteChatMoved(bot.app, incoming.from, incoming.to);
    return alone;
  }
  if (incoming.kind === 'post-tap') {
    // It does not show that they have started or unblocked this bot, so it is not noted as activity.
    const tapper = await findByTelegram(bot.app, sender.id);
    await route?.run(createVisit(bot, { ...arrival, muted: () => true }, tapper), route.argument);
    return true;
  }

  const person = await noteActivity(bot.app, sender.id, { ...sender, bot: bot.settings.name });
  const ownersMenu = !alone && route?.command?.navigation === true;
  const visit = createVisit(bot, ownersMenu ? { ...arrival, muted: () => true } : arrival, person);
  if (alone && person?.switchedLanguage) await showKeyboard(visit);
  if (!alone && route?.command?.forWizard && !(await hasWizard(visit))) return false;
  if (route) {
    await follow(visit, route);
    return !ownersMenu;
  }
  if (incoming.kind === 'message') {
    const { message } = incoming;
    const isCommand = typedCommand(message.text ?? '') !== undefined;
    if (!isCommand && (await placeMessage(visit, message))) return true;
    if (alone) await showHint(visit, isCommand);
  }
  if (incoming.kind === 'tap' && alone) {
    await visit.tell(visit.say('Эта кнопка больше не работает.', 'This button no longer works.'));
  }
  return alone;
}

async function placeMessage(visit: Visit, message: Message): Promise<boolean> {
  const { features, settings } = visit.bot;
  const takers = [
    ...features.map(({ claimsMessage }) => claimsMessage),
    offerMessage,
    ...(settings.updates === 'forwarded' ? [] : features.map(({ takesFreeText }) => takesFreeText)),
  ];
  for (const take of takers) if (await take?.(visit, message)) return true;
  return false;
}

async function follow(visit: Visit, { run, argument, command }: Route): Promise<void> {
  if (command?.adminOnly && !may(visit.actor, "use the administrators' commands")) {
    await visit.show({ text: visit.say('⛔ Команда недоступна.', '⛔ This command is not available.') });
    return;
  }
  if (command?.endsWizard) await endWizard(visit);
  await run(visit, argument);
}
