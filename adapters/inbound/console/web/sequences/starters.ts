import { blankDraft } from '../compose/draft.js';
import { telegramForm } from '../content/forms.js';
import { say } from '../lib/words.js';
import type { Form, StepForm } from './form.js';

interface Starter {
  title: string;
  about: string;
  form: Form;
}

const daySeconds = 86_400;

type Unkeyed = Omit<StepForm, 'key'>;

export const message = (text = ''): Unkeyed => ({ send: { ...blankDraft, telegram: telegramForm({ text }) } });

export const days = (count: number, until?: string): Unkeyed => ({ wait: { seconds: count * daySeconds, until } });

const keyed = (...steps: Unkeyed[]): StepForm[] => steps.map((step, place) => ({ ...step, key: `starter-${place}` }));

const stillAway = { if: { inactiveDays: 30 } };

export const starters: Record<'welcome' | 'reengagement' | 'blank', Starter> = {
  welcome: {
    title: say('Приветствие', 'Welcome'),
    about: say(
      'Три сообщения за первые дни тем, кто запустил бота.',
      'Three messages over their first days, for those who start the bot.',
    ),
    form: {
      name: say('Приветствие', 'Welcome'),
      trigger: { type: 'started' },
      exitWhen: null,
      steps: keyed(
        message(
          say(
            'Здравствуйте, {{name|друг}}! Спасибо за подписку. В ближайшие дни расскажем, с чего начать.',
            'Hello, {{name|friend}}! Thank you for subscribing. Over the next few days we will show you where to begin.',
          ),
        ),
        days(1, '10:00'),
        message(say('Вот с чего обычно начинают: …', 'Here is where most people begin: …')),
        days(3, '10:00'),
        message(say('Остались вопросы? Ответьте на это сообщение.', 'Any questions? Just reply to this message.')),
      ),
    },
  },
  reengagement: {
    title: say('Возвращение', 'Re-engagement'),
    about: say(
      'Два напоминания тем, кого не было месяц. Включите цепочку и добавьте в неё неактивных.',
      'Two reminders for those who have been away for a month. Turn it on, then enrol the inactive.',
    ),
    form: {
      name: say('Возвращение', 'Re-engagement'),
      trigger: { type: 'list-joined', list: say('Вернуть', 'Win back') },
      exitWhen: null,
      steps: keyed(
        {
          ...stillAway,
          ...message(
            say(
              '{{name|Здравствуйте}}, давно не виделись! Вот что у нас нового: …',
              '{{name|Hello}}, it has been a while! Here is what is new: …',
            ),
          ),
        },
        days(7, '10:00'),
        {
          ...stillAway,
          ...message(
            say(
              'Вам ещё интересны наши новости? Если нет, отпишитесь кнопкой ниже.',
              'Do you still want our news? If not, unsubscribe with the button below.',
            ),
          ),
        },
        days(7),
        { ...stillAway, set: { fields: [['dormant', 'yes']] } },
      ),
    },
  },
  blank: {
    title: say('С нуля', 'From scratch'),
    about: say('Свой повод и свои шаги.', 'Your own trigger and steps.'),
    form: { name: '', trigger: { type: 'started' }, exitWhen: null, steps: keyed(message()) },
  },
};
