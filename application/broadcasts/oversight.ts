import { answerableLeader } from '../../domain/broadcasts/broadcast-rules.js';
import type { Broadcast } from '../../domain/broadcasts/broadcast.js';
import { type Oversight, unwatched } from '../../domain/broadcasts/oversight.js';
import { type Details, living, subscriber } from '../../domain/people/subscriber.js';
import type { Policy } from '../../domain/policy/policy.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { policyIn } from '../../projections/policy/policy.js';
import { currentPolicy } from '../policy/policy.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';

type Authored = Pick<Broadcast, 'authorId' | 'takenOver'>;

function oversightFrom(state: Authored, { leaders }: Policy, author: Details | undefined): Oversight {
  const approval = leaders.approval === true;
  if (answerableLeader(state) === null) return { approval, author: 'leading' };
  if (author?.role !== 'leader') return { approval, author: 'gone' };
  return { approval, author: author.suspended ? 'suspended' : 'leading' };
}

/** From the log, for decisions. */
export async function currentOversight(app: App, state: Authored): Promise<Oversight> {
  if (state.authorId === null) return unwatched;
  const author = living((await load(app, subscriber, state.authorId)).state);
  return oversightFrom(state, await currentPolicy(app), author);
}

/** From the read models, for the sender. */
export async function oversightIn({ documents }: App, state: Authored): Promise<Oversight> {
  if (state.authorId === null) return unwatched;
  return oversightFrom(state, await policyIn(documents), await documents.get(subscribers, state.authorId));
}
