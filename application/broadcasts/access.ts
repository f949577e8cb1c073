import type { Actor } from '../../domain/actor.js';
import type { Audience } from '../../domain/audience.js';
import type { Broadcast, BroadcastSpec } from '../../domain/broadcast.js';
import { ok, refuse, type Result } from '../../domain/result.js';
import { subscribers } from '../../projections/subscribers.js';
import type { App } from '../app.js';

export const mayManage = (actor: Actor, { authorId }: Broadcast): boolean =>
  actor.kind === 'operator' || actor.id === authorId;

/** Administrators count over everyone, though they cannot write to everyone. */
export async function mayCount(app: App, actor: Actor, audience: Audience): Promise<Result<null>> {
  return actor.kind === 'operator' || actor.admin ? ok(null) : ownStructure(app, actor.id, audience);
}

export async function maySend(app: App, actor: Actor, spec: BroadcastSpec): Promise<Result<null>> {
  if (actor.kind === 'operator') return ok(null);
  if (spec.category !== 'marketing' || spec.paid || spec.priority !== 0) {
    return refuse('forbidden', 'operator-only', 'Only the operator chooses the category, the priority or paid sending');
  }
  return ownStructure(app, actor.id, spec.audience);
}

async function ownStructure(app: App, personId: string, audience: Audience): Promise<Result<null>> {
  const person = await app.documents.get(subscribers, personId);
  if (person?.role !== 'leader') return refuse('forbidden', 'not-a-leader', 'Only a leader can broadcast');
  return 'leaderId' in audience && audience.leaderId === personId
    ? ok(null)
    : refuse('forbidden', 'not-own-structure', 'A leader writes only to their own structure');
}
