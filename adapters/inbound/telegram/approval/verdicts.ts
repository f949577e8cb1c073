import { findApprovalRequest } from '../../../../application/broadcasts/approval-request.js';
import { approveBroadcast, rejectBroadcast } from '../../../../application/broadcasts/approval.js';
import { requireJoined } from '../../../../application/posts/editors.js';
import { forbidden, may } from '../../../../domain/access/may.js';
import { ok, type Result } from '../../../../domain/kernel/result.js';
import type { Feature, Flow, Handler, Step, Visit } from '../feature.js';
import { refusalNotice, wordRefusal } from '../refusals.js';
import { statusLine, titleOf } from '../screens/broadcast-status.js';
import { openDesk } from '../wizard/desk.js';
import { continueWizard, openWizard } from '../wizard/wizard.js';
import { lines } from '../words.js';
import { approveData, rejectData, requestSummary } from './request.js';

/** A button names the request that stood above it, so an old one cannot approve a newer text. */
function readData(argument: string): { id: string; number: number } {
  const [number, ...id] = argument.split(':');
  return { id: id.join(':'), number: Number(number) };
}

const admit = ({ actor }: Visit): Result<null> =>
  may(actor, 'approve a broadcast') ? requireJoined(actor) : forbidden('approve a broadcast');

const approve: Handler = async ({ app, bot, actor, say, show, tell, tapped }, argument) => {
  const { id, number } = readData(argument);
  const approved = await approveBroadcast(app, actor, id, { number });
  if (!approved.ok) return tell(wordRefusal(approved.refusal, say));
  const now = `${say('Сейчас', 'Now')}: ${statusLine(approved.value, say, bot.settings.timezone)}`;
  await show({ text: lines(say('✅ Одобрено', '✅ Approved'), titleOf(approved.value, say), now) }, tapped);
};

const reasonStep: Step = {
  name: 'reason',
  screen: async (turn) => ({
    text: lines(
      await turn.flow.describe(turn),
      '',
      turn.say('✍️ Напишите причину отказа. Её увидит лидер.', '✍️ Type why it is rejected. The leader will see it.'),
    ),
  }),
  capture: (_, { text }) => (text === undefined ? undefined : { to: 'finish', changes: { content: { text } } }),
};

/** The draft's id is the broadcast's, its target the request's number, and its text the reason. */
const rejection: Flow = {
  name: 'reject-broadcast',
  prefix: 'vestnik:rejecting:',
  steps: [reasonStep],
  admit: (visit) => Promise.resolve(admit(visit)),
  async describe({ app, bot, draft, say }) {
    const request = await findApprovalRequest(app, draft.id, Number(draft.target));
    return request ? lines(titleOf(request.broadcast, say), await requestSummary(bot, request, say)) : '';
  },
  async finish({ app, actor, draft, say }) {
    const reason = draft.content?.text ?? '';
    const rejected = await rejectBroadcast(app, actor, draft.id, reason, { number: Number(draft.target) });
    if (rejected.ok) return ok({ text: lines(say('⛔ Отклонено', '⛔ Rejected'), titleOf(rejected.value, say)) });
    // Another reason would not help if someone else has decided meanwhile.
    return rejected.refusal.kind === 'invalid' ? rejected : ok({ text: refusalNotice(rejected.refusal, say) });
  },
};

const askWhy: Handler = async (visit, argument) => {
  const { app, bot, actor, say, tell } = visit;
  const { id, number } = readData(argument);
  const admitted = admit(visit);
  if (!admitted.ok) return tell(wordRefusal(admitted.refusal, say));
  if (!(await findApprovalRequest(app, id, number)))
    return tell(say('Этот запрос уже решён или устарел.', 'This request has been decided, or is out of date.'));
  if ((await openDesk(app, actor.id, bot.settings.name)).draft?.content)
    return tell(
      say('Сначала закончите свой черновик или выйдите: /cancel', 'First finish your draft, or leave it: /cancel'),
    );
  await openWizard(visit, rejection, { to: 'reason', changes: { id, target: number } });
};

export const verdicts: Feature = {
  flows: [rejection],
  callbacks: { [approveData]: approve, [rejectData]: askWhy, [rejection.prefix]: continueWizard(rejection.prefix) },
};
