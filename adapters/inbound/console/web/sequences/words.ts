import { contentOf } from '../compose/draft.js';
import { titleOf } from '../lib/labels.js';
import { counted, say } from '../lib/words.js';
import { senderLabel } from '../ui/senders.js';
import { changesOf, type Changes, type StepForm, type Trigger, type Wait } from './form.js';

type ListTitle = (key: string) => string;

export const units: [seconds: number, counting: (count: number) => string, name: string][] = [
  [86_400, (n) => counted(n, ['день', 'дня', 'дней'], ['day', 'days']), say('дней', 'days')],
  [3600, (n) => counted(n, ['час', 'часа', 'часов'], ['hour', 'hours']), say('часов', 'hours')],
  [60, (n) => counted(n, ['минуту', 'минуты', 'минут'], ['minute', 'minutes']), say('минут', 'minutes')],
  [1, (n) => counted(n, ['секунду', 'секунды', 'секунд'], ['second', 'seconds']), say('секунд', 'seconds')],
];

/** The largest unit that the wait is a whole number of. */
export const unitOf = (seconds: number): number => units.find(([size]) => seconds % size === 0)?.[0] ?? 1;

export function describeTrigger(trigger: Trigger, titleOfList: ListTitle): string {
  switch (trigger.type) {
    case 'started':
      return trigger.tag
        ? say(`Запуск бота с меткой ${trigger.tag}`, `Starts the bot with the tag ${trigger.tag}`)
        : say('Запуск бота', 'Starts the bot');
    case 'list-joined':
      return say(`Вход в список «${titleOfList(trigger.list)}»`, `Joins the list “${titleOfList(trigger.list)}”`);
    case 'stage-reached':
      return say(`Переход на этап ${trigger.stage}`, `Reaches stage ${trigger.stage}`);
    case 'event':
      return trigger.repeat
        ? say(`Каждое событие ${trigger.name}`, `Each ${trigger.name} event`)
        : say(`Первое событие ${trigger.name}`, `The first ${trigger.name} event`);
  }
}

function describeWait({ seconds, until }: Wait): string {
  const length = units.find(([size]) => size === unitOf(seconds))?.[1](seconds / unitOf(seconds)) ?? '';
  if (!until) return say(`Ждать ${length}`, `Wait ${length}`);
  return seconds === 0
    ? say(`Ждать до ${until}`, `Wait until ${until}`)
    : say(`Ждать ${length}, затем до ${until}`, `Wait ${length}, then until ${until}`);
}

function describeChanges(changes: Changes, titleOfList: ListTitle): string {
  const { fields = {}, lists = [], removeLists = [], funnelStage } = changes;
  const parts = [
    ...Object.entries(fields).map(([name, value]) => `${name} = ${String(value ?? '—')}`),
    ...lists.map((key) => say(`в список «${titleOfList(key)}»`, `join “${titleOfList(key)}”`)),
    ...removeLists.map((key) => say(`из списка «${titleOfList(key)}»`, `leave “${titleOfList(key)}”`)),
    ...(funnelStage === undefined ? [] : [say(`этап ${funnelStage}`, `stage ${funnelStage}`)]),
  ];
  return `${say('Изменить', 'Set')}: ${parts.join(', ') || '…'}`;
}

const withoutTags = (html = ''): string => new DOMParser().parseFromString(html, 'text/html').body.textContent;

export function describeStep({ send, wait, set }: StepForm, titleOfList: ListTitle): string {
  if (wait) return describeWait(wait);
  if (!send) return describeChanges(changesOf(set ?? { fields: [] }), titleOfList);
  const content = contentOf(send);
  const title = titleOf(send.channel === 'email' ? content : { ...content, text: withoutTags(content.html) });
  return `${senderLabel(send.channel, send.sender)}: ${title}`;
}

export const stepNumbered = (place: number): string => say(`Шаг ${place + 1}`, `Step ${place + 1}`);
