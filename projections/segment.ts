import { type Audience, categories, type Category, type ChannelName, type Scope } from '../domain/audience.js';
import type { Condition, Filter } from './collection.js';
import { fieldTerm, reachField, reachOf } from './subscribers.js';

const dayMs = 86_400_000;

/** Everyone who matches, reachable or not. `inactiveDays` counts back from `asOf`. */
export function audienceFilter(audience: Audience, asOf: number): Filter {
  const { funnelStageMin, funnelStageMax, inactiveDays, fields = {} } = audience.segment ?? {};
  const where = [scopeCondition(audience)];
  if (funnelStageMin !== undefined) where.push({ field: 'funnelStage', gte: funnelStageMin });
  if (funnelStageMax !== undefined) where.push({ field: 'funnelStage', lte: funnelStageMax });
  if (inactiveDays !== undefined) where.push({ field: 'activeAt', lte: Math.max(0, asOf - inactiveDays * dayMs) });
  for (const [name, value] of Object.entries(fields)) where.push({ field: 'terms', eq: fieldTerm(name, value) });
  return where;
}

/** Has a working address on the channel, and consents to the category. */
export function reachableBy(channel: ChannelName, category: Category): Condition {
  const everyReach = Array.from({ length: 2 ** categories.length }, (_, reach) => reach);
  return { field: reachField(channel), in: everyReach.filter((reach) => reach & reachOf([category])) };
}

// An erased row has no leaders and no lists, so only the widest scope has to leave it out.
function scopeCondition(scope: Scope): Condition {
  if ('leaderId' in scope) return { field: 'leaders', eq: scope.leaderId };
  if ('lists' in scope) return { field: 'lists', in: scope.lists };
  return { field: 'erased', eq: false };
}
