import { createBroadcast } from '../../application/broadcasts/commands.js';
import { patchPolicy } from '../../application/policy/policy.js';
import { actingAs, type App } from '../../application/runtime/app.js';
import { operator } from '../../domain/access/actor.js';
import { valueOf } from '../commands/support/value-of.js';
import { otherLeader } from './sample.js';

/** The sample leader is an administrator, so she is asked about this one, and her own go without waiting. */
export async function askForApproval(app: App): Promise<void> {
  const author = { kind: 'person', id: otherLeader.id, admin: false } as const;
  const text = '{{name|Друзья}}, гарантированная доходность 300%! Только до пятницы, пишите мне в личку.';
  const request = { audience: { leaderId: author.id }, content: { text } };
  valueOf(await patchPolicy(actingAs(app, operator), operator, { leaders: { approval: true, perDay: 20 } }));
  valueOf(await createBroadcast(actingAs(app, author), author, app.random.uuid(), request));
}
