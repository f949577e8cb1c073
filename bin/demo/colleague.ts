import { issueKey } from '../../application/access/keys.js';
import { hashOfToken } from '../../application/access/secrets.js';
import { setupLinkLifeMs } from '../../application/access/users.js';
import { createBroadcast } from '../../application/broadcasts/commands.js';
import { actingAs, type App } from '../../application/runtime/app.js';
import { execute } from '../../application/runtime/streams.js';
import { actorFor, operator } from '../../domain/access/actor.js';
import { add, users, usersId } from '../../domain/access/users.js';
import { valueOf } from '../commands/support/value-of.js';

/**
 * An editor who has written a draft, and a key for the CRM. The chat page links to her set-up page before the service
 * starts, so the link's token is chosen by the caller.
 */
export async function addColleague(node: App, setupToken: string): Promise<void> {
  const app = actingAs(node, operator);
  const at = app.clock.now();
  const link = { tokenHash: hashOfToken(setupToken), expiresAt: at + setupLinkLifeMs };
  const editor = { id: app.random.uuid(), login: 'marina', name: 'Марина', role: 'editor', link, at } as const;
  const content = { text: '{{name|Друг}}, в четверг в 19:00 отвечаем на вопросы новичков. Приходите!' };
  const draft = { name: 'Встреча для новичков', audience: { everyone: true }, content, draft: true } as const;
  valueOf(await execute(app, users, usersId, (state) => add(state, editor)));
  valueOf(await createBroadcast(actingAs(node, actorFor(editor)), actorFor(editor), app.random.uuid(), draft));
  valueOf(await issueKey(app, operator, { name: 'CRM', scopes: ['people', 'deals'] }));
}
