import type { App } from '../../application/runtime/app.js';
import { createSequence } from '../../application/sequences/commands.js';
import type { GivenStep } from '../../application/sequences/vetting.js';
import { operator } from '../../domain/access/actor.js';
import { valueOf } from '../commands/support/value-of.js';

/** Nobody has them in the sample, so their /start is a new person's. */
export const newcomer = { id: 1900, name: 'Нина', note: 'new: send /start for a welcome series' };

const say = (text: string, buttons?: object[][]): GivenStep => ({
  send: { channel: 'telegram', content: { text, buttons }, tracking: { clicks: buttons !== undefined } },
});

const pause: GivenStep = { wait: { seconds: 5 } };

/** Its waits are seconds, where a real one's would be days. It passes by the sample's people, who are no newcomers. */
export async function startWelcomeSeries(app: App): Promise<void> {
  const steps = [
    say(
      '{{name|Здравствуйте}}, добро пожаловать в клуб! Это первое сообщение из трёх, следующее придёт через 5 секунд.',
    ),
    pause,
    say('Мы встречаемся по пятницам.', [[{ text: 'Расписание', url: 'https://example.org/club' }]]),
    pause,
    say('Остались вопросы? Напишите сюда, и мы ответим.'),
    { set: { fields: { welcomed: 'да' } } },
  ];
  const welcome = {
    name: 'Приветствие',
    trigger: { type: 'started' } as const,
    steps,
    exitWhen: { funnelStageMin: 1 },
  };
  valueOf(await createSequence(app, operator, app.random.uuid(), { ...welcome, active: true }));
}
