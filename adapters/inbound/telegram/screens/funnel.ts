import { countFunnel, type Funnel } from '../../../../application/audiences/funnel.js';
import type { Feature } from '../feature.js';
import { segmentButtons } from '../wizard/segment-step.js';
import { lines, type Say } from '../words.js';

const barLength = 10;
const maxStages = 50;

export function funnelChart(title: string, { total, stages }: Funnel, say: Say): string {
  const largest = Math.max(1, ...stages.map(({ count }) => count));
  const bars = stages.slice(0, maxStages).map(({ stage, count }) => {
    const bar = '█'.repeat(Math.ceil((count / largest) * barLength)).padEnd(barLength, '░');
    return `${bar} ${stage === null ? say('Без этапа', 'No stage') : say(`Этап ${stage}`, `Stage ${stage}`)}: ${count}`;
  });
  const rest = stages.slice(maxStages).reduce((sum, { count }) => sum + count, 0);
  return lines(
    title,
    say(`Всего: ${total} чел.`, `In all: ${total}`),
    '',
    ...bars,
    rest > 0 && say(`Остальные: ${rest}`, `The rest: ${rest}`),
  ).trim();
}

export const funnel: Feature = {
  menu: [{ label: ['📊 Воронка', '📊 Funnel'], callback: 'vestnik:funnel', leadersOnly: true }],
  callbacks: {
    async 'vestnik:funnel'(visit) {
      const { app, actor, say } = visit;
      const counted = await countFunnel(app, actor, { leaderId: actor.id });
      if (!counted.ok) return visit.refuse(counted.refusal);
      await visit.show({
        text: funnelChart(say('📊 Воронка вашей структуры', '📊 The funnel of your structure'), counted.value, say),
        buttons: [await segmentButtons(visit, 'inactive', say('📣 Разбудить', '📣 Wake them up'))],
      });
    },
  },
};
