import { type ComponentChildren, Fragment, type VNode } from 'preact';
import { path } from '../lib/api.js';
import { nameOrTitle } from '../lib/labels.js';
import type { Broadcast, Condition, Segment } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';

export type Behaviour = Omit<NonNullable<Segment['engagement']>, 'broadcastId'>;

export function describeBehaviour({ received, opened, clicked }: Behaviour): string {
  const either = (answer: boolean | undefined, yes: string, no: string): string[] =>
    answer === undefined ? [] : [answer ? yes : no];
  const responses = [
    ...either(opened, say('открыли', 'opened'), say('не открыли', 'did not open')),
    ...either(clicked, say('перешли', 'clicked'), say('не перешли', 'did not click')),
  ];
  const reception = received ?? (responses.length === 0 ? true : undefined);
  return [...either(reception, say('получили', 'got it'), say('не получили', 'did not get it')), ...responses].join(
    ', ',
  );
}

function describeCondition(name: string, condition: Condition): string {
  if (typeof condition !== 'object') return `${name} = ${String(condition)}`;
  if ('in' in condition) return `${name} = ${condition.in.join(say(' или ', ' or '))}`;
  if ('present' in condition)
    return `${name}: ${condition.present ? say('заполнено', 'filled in') : say('пусто', 'empty')}`;
  const { min, max } = condition;
  return [name, min !== undefined && `≥ ${min}`, max !== undefined && `≤ ${max}`].filter(Boolean).join(' ');
}

const quoted = (text: string): string => say(`«${text}»`, `“${text}”`);

function Engaged({ broadcastId, ...behaviour }: NonNullable<Segment['engagement']>): VNode {
  const { data } = useGet<Broadcast>(path`/broadcasts/${broadcastId}`);
  const title = data?.id === broadcastId ? nameOrTitle(data) : '…';
  return <>{`${quoted(title)}: ${describeBehaviour(behaviour)}`}</>;
}

const joined = (parts: ComponentChildren[], separator: string): VNode[] =>
  parts.map((part, place) => (
    <Fragment key={place}>
      {place > 0 && separator}
      {part}
    </Fragment>
  ));

function conditionsOf(segment: Segment): ComponentChildren[] {
  const { funnelStageMin: min, funnelStageMax: max, inactiveDays, joinedWithinDays: days, role, fields = {} } = segment;
  const { saved, engagement, anyOf } = segment;
  const alternatives = anyOf?.map((each, place) => (
    <SegmentName key={place} of={each} separator={say(' и ', ' and ')} />
  ));
  const others = [
    saved !== undefined && `${say('сегмент', 'segment')} ${quoted(saved)}`,
    min !== undefined && `${say('этап', 'stage')} ≥ ${min}`,
    max !== undefined && `${say('этап', 'stage')} ≤ ${max}`,
    inactiveDays !== undefined && say(`неактивны ${inactiveDays} дн.`, `inactive for ${inactiveDays} d`),
    days !== undefined && say(`пришли за ${days} дн.`, `joined within ${days} d`),
    role && (role === 'leader' ? say('лидеры', 'leaders') : say('не лидеры', 'not leaders')),
    ...Object.entries(fields).map(([name, value]) => describeCondition(name, value)),
    engagement && <Engaged {...engagement} />,
  ].filter(Boolean);
  if (!alternatives) return others;
  const either = joined(alternatives, say(' или ', ' or '));
  return [...others, others.length > 0 ? <>({either})</> : either];
}

export const isBlank = (segment: Segment): boolean => JSON.stringify(segment) === '{}';

/** A segment in words. */
export const SegmentName = ({ of, separator = ' · ' }: { of: Segment; separator?: string }): VNode => (
  <>{isBlank(of) ? say('все', 'everyone') : joined(conditionsOf(of), separator)}</>
);
