import type { BounceClass } from '../delivery/bounce.js';
import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';

/**
 * What became of one sent copy. Each event tells whether it is the first of its kind, so that people can be counted from
 * the events alone. Every kind is bounded, however often a link is fetched or a bounce is reported.
 */
export type EngagementEvent = { job: string; target: string; at: number } & (
  | { type: 'CopyOpened'; machine: boolean }
  | { type: 'LinkClicked'; link: string; machine: boolean; firstOfLink: boolean; firstOfCopy: boolean }
  | { type: 'CopyBounced'; class: BounceClass; status: string; replaces?: BounceClass }
  | { type: 'CopyComplainedOf' }
  | { type: 'CopyRepliedTo' }
  | { type: 'RecipientUnsubscribed'; scope: 'category' | 'lists' }
);

export type Happening = Pick<EngagementEvent, 'job' | 'target' | 'at'>;

type Visitor = 'person' | 'machine';

export interface Engagement {
  opened: Partial<Record<Visitor, true>>;
  clicks: Record<Visitor, Record<string, number>>;
  bounce?: BounceClass;
  complained?: true;
  replied?: true;
  unsubscribed?: true;
}

type Decided = Decision<EngagementEvent>;

const maxClicks: Record<Visitor, number> = { person: 10, machine: 1 };

const visitor = (machine: boolean): Visitor => (machine ? 'machine' : 'person');

function evolve(state: Engagement, event: EngagementEvent): Engagement {
  switch (event.type) {
    case 'CopyOpened':
      return { ...state, opened: { ...state.opened, [visitor(event.machine)]: true } };
    case 'LinkClicked': {
      const clicks = state.clicks[visitor(event.machine)];
      const counted = { ...clicks, [event.link]: (clicks[event.link] ?? 0) + 1 };
      return { ...state, clicks: { ...state.clicks, [visitor(event.machine)]: counted } };
    }
    case 'CopyBounced':
      return { ...state, bounce: event.class };
    case 'CopyComplainedOf':
      return { ...state, complained: true };
    case 'CopyRepliedTo':
      return { ...state, replied: true };
    case 'RecipientUnsubscribed':
      return { ...state, unsubscribed: true };
  }
}

export const engagement: Aggregate<Engagement, EngagementEvent> = {
  prefix: 'engagement',
  initial: { opened: {}, clicks: { person: {}, machine: {} } },
  evolve,
};

export const open = (state: Engagement, happening: Happening, machine: boolean): Decided =>
  state.opened[visitor(machine)] ? emit() : emit({ type: 'CopyOpened', ...happening, machine });

export function click(state: Engagement, happening: Happening, link: string, machine: boolean): Decided {
  const clicks = state.clicks[visitor(machine)];
  const before = clicks[link] ?? 0;
  if (before >= maxClicks[visitor(machine)]) return emit();
  const firsts = { firstOfLink: before === 0, firstOfCopy: Object.keys(clicks).length === 0 };
  return emit({ type: 'LinkClicked', ...happening, link, machine, ...firsts });
}

/** The first report stands, except that a notice may know the address is dead where the log did not. */
export const isNewBounce = ({ bounce }: Engagement, found: BounceClass): boolean =>
  bounce === undefined || (found === 'dead' && bounce !== 'dead');

export const bounce = (state: Engagement, happening: Happening, found: BounceClass, status: string): Decided =>
  isNewBounce(state, found)
    ? emit({ type: 'CopyBounced', ...happening, class: found, status, ...(state.bounce && { replaces: state.bounce }) })
    : emit();

export const complain = (state: Engagement, happening: Happening): Decided =>
  state.complained ? emit() : emit({ type: 'CopyComplainedOf', ...happening });

export const replyTo = (state: Engagement, happening: Happening): Decided =>
  state.replied ? emit() : emit({ type: 'CopyRepliedTo', ...happening });

export const unsubscribe = (state: Engagement, happening: Happening, scope: 'category' | 'lists'): Decided =>
  state.unsubscribed ? emit() : emit({ type: 'RecipientUnsubscribed', ...happening, scope });
