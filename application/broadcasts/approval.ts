import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { approve, ifAskedAgain, reject } from '../../domain/broadcasts/approval.js';
import { noSuchBroadcast } from '../../domain/broadcasts/broadcast-rules.js';
import { broadcast } from '../../domain/broadcasts/broadcast.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';
import type { Seen } from '../runtime/versions.js';
import { overseen, type Rule } from './decide.js';
import { ifChangedSince } from './version.js';
import { type BroadcastView, wholeView } from './views.js';

/** What the administrator was looking at: a version in the console, or a numbered request in the bot. */
export interface Shown {
  seen?: Seen;
  number?: number;
}

type Answer = Promise<Result<BroadcastView>>;

export const maxReasonLength = 1000;

export const approveBroadcast = (app: App, actor: Actor, id: string, shown: Shown = {}): Answer =>
  judge(app, actor, id, shown, approve);

export async function rejectBroadcast(app: App, actor: Actor, id: string, reason: string, shown: Shown = {}): Answer {
  const words = reason.trim();
  if (words === '' || words.length > maxReasonLength) {
    const message = `Tell the leader why, in at most ${maxReasonLength} characters`;
    return refuse('invalid', 'reason-invalid', message, { field: 'reason', details: { limit: maxReasonLength } });
  }
  return judge(app, actor, id, shown, (state, at) => reject(state, words, at));
}

async function judge(app: App, actor: Actor, id: string, { seen, number }: Shown, rule: Rule): Answer {
  if (!may(actor, 'approve a broadcast')) return forbidden('approve a broadcast');
  const judged = await execute(app, broadcast, id, (state) =>
    state
      ? (ifAskedAgain(state, number) ?? ifChangedSince(seen, state) ?? overseen(app, state, rule))
      : noSuchBroadcast(),
  );
  if (!judged.ok) return judged;
  return judged.value.state ? ok(await wholeView(app, id, judged.value.state)) : noSuchBroadcast();
}
