import { joinByTelegram } from '../../../../application/people/telegram-people.js';
import { asError } from '../../../../application/ports/observability.js';
import { may } from '../../../../domain/access/may.js';
import { addressed, type BotText } from '../../../../domain/leaders/bot-settings.js';
import { editedIn } from '../edited.js';
import type { Feature, Handler } from '../feature.js';
import { setAdminCommands } from '../updates/registration.js';
import { excerpt, fitted, lines, type Words } from '../words.js';
import { consentQuestion } from './consent.js';
import { mainKeyboard, menuScreen } from './menu.js';

const aboutInvite: Record<string, Words | undefined> = {
  joined: ['Вы в структуре пригласившего вас лидера.', 'You are in the structure of the leader who invited you.'],
  'has-leader': [
    'У вас уже есть лидер, и вы остаётесь в его структуре.',
    'You have a leader already, and stay in their structure.',
  ],
  invalid: [
    'Ссылка-приглашение не сработала: попросите у лидера новую.',
    'The invite link did not work: ask your leader for a new one.',
  ],
};

const join: Handler = async (visit, payload) => {
  const { app, bot, sender, actor, say, show } = visit;
  const { id: telegramId, name, username, language } = sender;
  const { person, invite } = await joinByTelegram(app, {
    bot: bot.settings.name,
    telegramId,
    name,
    username,
    language,
    payload,
  });
  const invited = aboutInvite[invite];
  const { greeting, consent } = await editedIn(bot);
  const word = ({ ru, en }: BotText): string => fitted(addressed(say(ru, en), name && excerpt(name, 64)));
  await show({
    text: fitted(lines(word(greeting) || '👋', invited && say(...invited))),
    keyboard: mainKeyboard(say),
  });
  if (!person.marketingAnswered) await show(consentQuestion(word(consent), say));
  if (person.marketingAnswered || person.role === 'leader') await show(menuScreen({ ...visit, person }));
  if (may(actor, "use the administrators' commands") && bot.settings.updates !== 'forwarded') {
    await setAdminCommands(bot, telegramId).catch((thrown: unknown) =>
      app.logger.warn({ error: asError(thrown) }, "an administrator's command list was not set"),
    );
  }
};

export const start: Feature = {
  commands: [{ name: 'start', description: ['Начать', 'Start'], navigation: true, endsWizard: true, run: join }],
};
