import type { VNode } from 'preact';
import type { Overview } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { Status } from '../ui/marks.js';

const steps = [
  {
    name: 'connect-channel',
    title: say('Подключите канал', 'Connect a channel'),
    how: say(
      'Задайте TELEGRAM_BOT_TOKEN (его выдаёт @BotFather) или SMTP_URL и MAIL_FROM в файле .env и перезапустите Vestnik.',
      'Set TELEGRAM_BOT_TOKEN (from @BotFather), or SMTP_URL and MAIL_FROM, in the .env file, and restart Vestnik.',
    ),
  },
  {
    name: 'add-people',
    title: say('Добавьте людей', 'Add people'),
    how: say(
      'Загрузите CSV или пригласите людей запустить бота.',
      'Import a CSV file, or invite people to start the bot.',
    ),
    link: ['#/people/import', say('Загрузить файл', 'Import a file')],
  },
  {
    name: 'first-broadcast',
    title: say('Отправьте первую рассылку', 'Send your first broadcast'),
    how: say(
      'Перед отправкой её можно посмотреть и проверить на себе.',
      'You can preview it and test it on yourself first.',
    ),
    link: ['#/compose', say('Написать', 'Write it')],
  },
];

export const NextStep = ({ step }: { step: NonNullable<Overview['nextStep']> }): VNode => (
  <Card title={say('С чего начать', 'Getting started')}>
    <ol class="steps">
      {steps.map(({ name, title, how, link }, place) => (
        <li key={name} aria-current={name === step ? 'step' : undefined}>
          <strong>{title}</strong> {place < steps.findIndex((each) => each.name === step) && <Status of="done" />}
          {name === step && <p>{how}</p>}
          {name === step && link && (
            <a class="button primary" href={link[0]}>
              {link[1]}
            </a>
          )}
        </li>
      ))}
    </ol>
  </Card>
);
