import type { Actor } from '../../domain/access/actor.js';
import { type Amended, corrected } from '../../domain/amendments/amendment.js';
import { propose, proposedCorrection } from '../../domain/broadcasts/approval.js';
import { correct, notAmendable, recall } from '../../domain/broadcasts/broadcast-rules.js';
import type { TelegramContent } from '../../domain/content/telegram-content.js';
import type { Result } from '../../domain/kernel/result.js';
import { amendmentsOf, leftCopies, resumeIfFailed } from '../amendments/report.js';
import { acceptContent } from '../content/telegram/accept-content.js';
import { keepLedger } from '../delivery/expiry.js';
import type { App } from '../runtime/app.js';
import type { Seen } from '../runtime/versions.js';
import { command, partyOf } from './decide.js';
import { getBroadcast } from './queries.js';
import { ifChangedSince } from './version.js';
import type { BroadcastView } from './views.js';

type Answer = Promise<Result<BroadcastView>>;

/** Stops what is unsent, and deletes every copy whose id is known. */
export async function recallBroadcast(app: App, actor: Actor, id: string): Answer {
  const recalled = await command(
    app,
    actor,
    'stop a broadcast',
    id,
    async (state, at) => (await keepLedger(app, id)) ?? recall(state, at, partyOf(actor)),
  );
  return withResumed(app, actor, id, recalled, () => ({ recalled: true }));
}

/** Edits the sent copies; the unsent get the new version. A leader's broadcast may need approval for it first. */
export async function correctBroadcast(
  app: App,
  actor: Actor,
  id: string,
  correction: TelegramContent,
  seen?: Seen,
): Answer {
  const amended = await command(app, actor, 'go on with a broadcast', id, async (state, at, { approval }) => {
    const content =
      ifChangedSince(seen, state) ??
      notAmendable(state) ??
      (await keepLedger(app, id)) ??
      corrected(state.content, correction);
    if (!content.ok) return content;
    await app.readModels.catchUp();
    const accepted = await acceptContent(app, content.value);
    if (!accepted.ok) return accepted;
    const decided = correct(state, content.value, at, leftCopies((await amendmentsOf(app, id, state)).recall));
    // Asking again for a correction takes it to the copies that it missed, so an unapproved one must wait too.
    const isApproved = decided.ok && decided.value.length === 0 && state.approved && !proposedCorrection(state);
    return decided.ok && approval && !isApproved ? propose(state, content.value, at) : decided;
  });
  if (amended.ok && proposedCorrection(amended.value)) return amended;
  return withResumed(app, actor, id, amended, ({ correctedTo }) => ({ correctedTo }));
}

async function withResumed(
  app: App,
  actor: Actor,
  id: string,
  amended: Result<BroadcastView>,
  asked: (view: Amended) => Amended,
): Answer {
  return amended.ok && (await resumeIfFailed(app, id, asked(amended.value))) ? getBroadcast(app, actor, id) : amended;
}
