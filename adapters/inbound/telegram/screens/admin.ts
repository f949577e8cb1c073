import { countAudience } from '../../../../application/audiences/count.js';
import { countFunnel } from '../../../../application/audiences/funnel.js';
import { choicesOf } from '../../../../application/audiences/segment-presets.js';
import { appointTyped } from '../../../../application/people/leaders.js';
import { editedIn } from '../edited.js';
import type { Feature, Handler } from '../feature.js';
import { segmentTitle } from '../wizard/segment-step.js';
import { lines } from '../words.js';
import { funnelChart } from './funnel.js';
import { nameOf } from './partners.js';

const linesInMessage = 30;

const countSegments: Handler = async ({ app, bot, actor, say, show, refuse }) => {
  const counts = [
    say('📊 Сегменты по всей базе: всего / получат рассылку', '📊 Segments over everyone: all / can be reached'),
  ];
  for (const choice of (await editedIn(bot)).segments.flatMap(choicesOf)) {
    const audience = { everyone: true, segment: choice.segment } as const;
    const counted = await countAudience(app, actor, { channel: 'telegram', category: 'marketing', audience });
    if (!counted.ok) return refuse(counted.refusal);
    counts.push(`${segmentTitle(choice, say)}: ${counted.value.matching} / ${counted.value.reachable}`);
  }
  while (counts.length > 0) await show({ text: lines(...counts.splice(0, linesInMessage)) });
};

const showFunnel: Handler = async ({ app, actor, say, show, refuse }) => {
  const counted = await countFunnel(app, actor, { everyone: true });
  if (!counted.ok) return refuse(counted.refusal);
  await show({ text: funnelChart(say('📊 Воронка по всей базе', '📊 The funnel over everyone'), counted.value, say) });
};

const appoint: Handler = async ({ app, actor, sender, say, show, refuse }, typed) => {
  const usage = say(
    `Напишите /admin_leader и Telegram ID или id подписчика. Человек должен быть в базе или нажать /start.\nНазначить себя: /admin_leader ${sender.id}`,
    `Type /admin_leader and a Telegram id or a subscriber's id. The person must be imported, or have pressed /start.\nTo appoint yourself: /admin_leader ${sender.id}`,
  );
  if (typed === '') {
    await show({ text: usage });
    return;
  }
  const appointed = await appointTyped(app, actor, typed);
  if (appointed.ok) {
    const name = nameOf(appointed.value, say);
    await show({ text: say(`✅ ${name} теперь лидер.`, `✅ ${name} is now a leader.`) });
  } else if (appointed.refusal.kind === 'not-found') {
    await show({ text: lines(say('⚠️ Такого человека нет.', '⚠️ There is no such person.'), usage) });
  } else await refuse(appointed.refusal);
};

export const admin: Feature = {
  commands: [
    {
      name: 'admin_segment',
      description: ['Сегменты по всей базе', 'Segments over everyone'],
      adminOnly: true,
      run: countSegments,
    },
    {
      name: 'admin_funnel',
      description: ['Воронка по всей базе', 'The funnel over everyone'],
      adminOnly: true,
      run: showFunnel,
    },
    { name: 'admin_leader', description: ['Назначить лидера', 'Appoint a leader'], adminOnly: true, run: appoint },
  ],
};
