import { type Actor, botOf } from '../../domain/access/actor.js';
import type { Audience } from '../../domain/audiences/audience.js';
import type { ChannelName } from '../../domain/kernel/channel.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import type { Warning } from '../../domain/kernel/warning.js';
import type { Category } from '../../domain/people/consent.js';
import { reachableBy } from '../../projections/audiences/segment.js';
import type { Filter } from '../../projections/kernel/collection.js';
import { allowedSources } from '../../projections/people/source-policies.js';
import type { App } from '../runtime/app.js';
import { unknownSender } from '../runtime/senders.js';
import { scopeRefusal } from './access.js';
import { countMembers } from './count-members.js';
import { unknownList } from './known-lists.js';
import { resolveAudience } from './resolve.js';

interface AudienceRequest {
  channel: ChannelName;
  sender?: string;
  audience: Audience;
  category: Category;
}

export const reachFilter = async (app: App, { channel, sender, category }: AudienceRequest): Promise<Filter> => [
  reachableBy(channel, category, sender),
  ...(await allowedSources(app.documents, category)),
];

/** For an audience that is resolved. */
export async function countReachable(app: App, request: AudienceRequest, also: Filter = []): Promise<number> {
  const [count = 0] = await countMembers(app, request.audience, [[]], [...(await reachFilter(app, request)), ...also]);
  return count;
}

export async function countAudience(
  app: App,
  actor: Actor,
  request: AudienceRequest,
): Promise<Result<{ matching: number; reachable: number }>> {
  await app.readModels.catchUp();
  const refused = await scopeRefusal(app, actor, 'look over a structure', request.audience);
  if (refused) return refused;
  const sender = botOf(actor) ?? request.sender;
  const unknown = unknownSender(app, request.channel, sender) ?? (await unknownList(app, request.audience));
  if (unknown) return unknown;
  const audience = await resolveAudience(app, request.audience);
  if (!audience.ok) return audience;
  const parts = [[], await reachFilter(app, { ...request, sender })];
  const [matching = 0, reachable = 0] = await countMembers(app, audience.value, parts);
  return ok({ matching, reachable });
}

/**
 * Unsubscribing stops only marketing, and a newsletter's writer may well choose `digest` without knowing that. The
 * audience must be resolved.
 */
export async function categoryWarnings(app: App, request: AudienceRequest): Promise<Warning[]> {
  const { category } = request;
  if (category !== 'digest' && category !== 'report') return [];
  await app.readModels.catchUp();
  const count = await countReachable(app, request, [{ field: 'status', eq: 'unsubscribed' }]);
  const message = `A ${category} also goes to people who have unsubscribed from marketing: ${count} here. A newsletter is marketing`;
  return count === 0
    ? []
    : [{ code: 'reaches-unsubscribed', message, field: 'category', details: { category, count } }];
}
