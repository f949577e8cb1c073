import type { Audience, EngagementCondition, FieldCondition, Scope, Segment } from '../../domain/audiences/audience.js';
import type { ChannelName } from '../../domain/kernel/channel.js';
import { defaultSender } from '../../domain/kernel/sender.js';
import { dayMs } from '../../domain/kernel/wall-clock.js';
import { categories, type Category } from '../../domain/people/consent.js';
import { spanOf } from '../../domain/people/field-values.js';
import type { Condition, Filter } from '../kernel/collection.js';
import { fieldTerm, hasField, lacksField, markTerm, rangeOfTerms } from '../people/subscriber-terms.js';
import { notDeleted, reachField, reachOf, reachTerm } from '../people/subscribers.js';

export const nobody: Filter = [{ field: 'id', in: [] }];

/** Gives the people who satisfy a condition that their own rows cannot decide. */
export type Engaged = (condition: EngagementCondition) => Filter;

/**
 * Everyone who matches, reachable or not, but for the deleted. Days count back from `asOf`. Without `engaged`, a condition
 * on engagement matches nobody, so a segment that may have one goes through application/audiences/members.ts.
 */
export function audienceFilter(audience: Audience, asOf: number, engaged: Engaged = () => nobody): Filter {
  const where = [scopeCondition(audience), notDeleted];
  if (audience.excludeLists?.length) where.push({ field: 'lists', notIn: audience.excludeLists });
  return [...where, ...segmentFilter(audience.segment ?? {}, asOf, engaged)];
}

function segmentFilter(segment: Segment, asOf: number, engaged: Engaged): Filter {
  const { funnelStageMin, funnelStageMax, inactiveDays, joinedWithinDays, role, fields = {} } = segment;
  const { engagement, anyOf, saved, definition } = segment;
  const within = (part: Segment): Filter => segmentFilter(part, asOf, engaged);
  const where: Filter[number][] = [];
  if (funnelStageMin !== undefined) where.push({ field: 'funnelStage', gte: funnelStageMin });
  if (funnelStageMax !== undefined) where.push({ field: 'funnelStage', lte: funnelStageMax });
  if (inactiveDays !== undefined) where.push({ field: 'activeAt', lte: Math.max(0, asOf - inactiveDays * dayMs) });
  if (joinedWithinDays !== undefined) where.push({ field: 'joinedAt', gte: asOf - joinedWithinDays * dayMs });
  if (role === 'leader') where.push({ field: 'terms', eq: markTerm('leader') });
  if (role === 'member') where.push({ field: 'terms', notIn: [markTerm('leader')] });
  for (const [name, wanted] of Object.entries(fields)) where.push(fieldCondition(name, wanted));
  if (engagement) where.push(...engaged(engagement));
  if (anyOf) where.push({ anyOf: anyOf.map(within) });
  if (saved !== undefined) where.push(...(definition ? within(definition) : nobody));
  return where;
}

function fieldCondition(name: string, wanted: FieldCondition): Condition {
  const field = 'terms';
  if (typeof wanted !== 'object') return { field, eq: fieldTerm(name, wanted) };
  if ('in' in wanted)
    return { field, in: [...new Set(wanted.in.map((value) => fieldTerm(name, value)))], oneAtMost: true };
  if ('present' in wanted) return wanted.present ? hasField(name) : lacksField(name);
  const span = spanOf(wanted);
  // A range that cannot be read must never widen an audience.
  return span ? rangeOfTerms(name, span) : { field, in: [] };
}

/** Has a working address on the channel, and consents to the category. */
export function reachableBy(channel: ChannelName, category: Category, sender = defaultSender): Condition {
  if (channel === 'telegram' && sender !== defaultSender) return { field: 'terms', eq: reachTerm(sender, category) };
  const everyReach = Array.from({ length: 2 ** categories.length }, (_, reach) => reach);
  return { field: reachField(channel), in: everyReach.filter((reach) => reach & reachOf([category])) };
}

/** The opposite of `reachableBy`. */
export function outOfReachBy(...request: Parameters<typeof reachableBy>): Condition {
  const reaching = reachableBy(...request);
  return { field: reaching.field, notIn: 'eq' in reaching ? [reaching.eq] : 'in' in reaching ? reaching.in : [] };
}

// An erased row has no leaders and no lists, so only the widest scope has to leave it out.
function scopeCondition(scope: Scope): Condition {
  if ('leaderId' in scope) return { field: 'leaders', eq: scope.leaderId };
  if ('lists' in scope) return { field: 'lists', in: scope.lists };
  return { field: 'erased', eq: false };
}
