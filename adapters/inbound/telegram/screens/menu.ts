import { may } from '../../../../domain/access/may.js';
import type { Feature, Visit } from '../feature.js';
import { button, type Screen } from '../screen.js';
import { showOnce } from '../show-once.js';
import { endWizard, hasWizard } from '../wizard/wizard.js';
import { lines, type Say, type Words } from '../words.js';

const menuLabel: Words = ['☰ Меню', '☰ Menu'];
const helpLabel: Words = ['❓ Помощь', '❓ Help'];

export const mainKeyboard = (say: Say): string[] => [say(...menuLabel), say(...helpLabel)];

export const pleaseJoin = (say: Say): Screen => ({
  text: say('Чтобы начать, нажмите /start', 'To begin, press /start'),
});

export function menuScreen({ bot, person, say }: Visit): Screen {
  if (!person) return pleaseJoin(say);
  const items = bot.features
    .flatMap(({ menu = [] }) => menu)
    .filter((item) => !item.leadersOnly || person.role === 'leader');
  return { text: say(...menuLabel), buttons: items.map(({ label, callback }) => [button(say(...label), callback)]) };
}

function helpScreen({ bot, actor, person, say }: Visit): Screen {
  const commands = bot.features
    .flatMap(({ commands = [] }) => commands)
    .filter(({ adminOnly }) => !adminOnly || may(actor, "use the administrators' commands"));
  return {
    text: lines(
      say(...helpLabel),
      '',
      person?.role === 'leader'
        ? say(
            'Выберите часть своей структуры, напишите одно сообщение, проверьте его и отправьте сразу или в нужное время. Новые люди приходят по вашей ссылке из меню.',
            'Choose a part of your structure, write one message, check it, and send it now or at a set time. New people join through your link in the menu.',
          )
        : say(
            'Бот присылает сообщения от вашего лидера. Что получать, решаете вы.',
            'This bot brings you messages from your leader. You decide which ones you get.',
          ),
      '',
      ...commands.map(({ name, description }) => `/${name} — ${say(...description)}`),
    ),
    keyboard: mainKeyboard(say),
  };
}

/** Telegram keeps showing the old language's keyboard until a message brings another. */
export async function showKeyboard({ say, show }: Visit): Promise<void> {
  await show({
    text: say('🌐 Теперь бот говорит по-русски.', '🌐 The bot now speaks English.'),
    keyboard: mainKeyboard(say),
  });
}

/** Answers a message that nothing took. */
export async function showHint(visit: Visit, isCommand: boolean): Promise<void> {
  const { person, say } = visit;
  const why = isCommand
    ? say('Такой команды нет.', 'There is no such command.')
    : say('Этот бот не читает сообщения.', 'This bot does not read messages.');
  const text = (await hasWizard(visit))
    ? say('Продолжите кнопками выше или выйдите: /cancel', 'Go on with the buttons above, or leave: /cancel')
    : `${why} ${say('Всё нужное есть в «☰ Меню».', 'Everything is in "☰ Menu".')}`;
  await showOnce(visit, 'hint', person ? { text, keyboard: mainKeyboard(say) } : pleaseJoin(say));
}

export const menu: Feature = {
  commands: [
    {
      name: 'menu',
      description: ['Меню', 'Menu'],
      labels: menuLabel,
      navigation: true,
      endsWizard: true,
      async run(visit) {
        await visit.show(menuScreen(visit));
      },
    },
    {
      name: 'help',
      description: ['Помощь', 'Help'],
      labels: helpLabel,
      navigation: true,
      async run(visit) {
        await visit.show(helpScreen(visit));
      },
    },
    {
      name: 'cancel',
      description: ['Отменить черновик', 'Discard the draft'],
      forWizard: true,
      async run(visit) {
        const words: Words = (await hasWizard(visit))
          ? ['✖️ Отменено.', '✖️ Cancelled.']
          : ['Отменять нечего.', 'There is nothing to cancel.'];
        await endWizard(visit);
        await visit.show({ text: visit.say(...words) });
      },
    },
  ],
};
