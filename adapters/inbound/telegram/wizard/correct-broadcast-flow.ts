import { amendmentsOf, leftCopies } from '../../../../application/amendments/report.js';
import { correctBroadcast } from '../../../../application/broadcasts/amend.js';
import { loadBroadcast } from '../../../../application/broadcasts/decide.js';
import { getBroadcast } from '../../../../application/broadcasts/queries.js';
import { requestProgress } from '../../../../application/notices/progress.js';
import { isAwaitingApproval } from '../../../../domain/broadcasts/broadcast.js';
import { ok } from '../../../../domain/kernel/result.js';
import { approvalLine, approvedIfAdmin, sentForApproval } from '../approval/terms.js';
import type { Feature, Flow } from '../feature.js';
import { refusalNotice, wordRefusal } from '../refusals.js';
import { lines } from '../words.js';
import { asCorrection, correctionStarted, correctionSteps } from './correction-steps.js';
import { openWizard } from './wizard.js';

/** The draft's id and target are the broadcast's id. */
const flow: Flow = {
  name: 'correct-broadcast',
  prefix: 'bc:',
  steps: correctionSteps(),
  admit: ({ app, actor }, { id }) => loadBroadcast(app, actor, id, 'go on with a broadcast'),

  async describe(turn) {
    const { app, actor, draft, say } = turn;
    const found = await getBroadcast(app, actor, draft.id);
    if (!found.ok) return refusalNotice(found.refusal, say);
    const { stats, recall } = found.value;
    const [sent, pending] = [stats.sent - (recall?.stats.sent ?? 0), stats.pending];
    return lines(
      say('✏️ Исправление отправленной рассылки', '✏️ Correcting a sent broadcast'),
      say(`📬 Сообщение изменится у получателей: ${sent}`, `📬 Copies to be edited: ${sent}`),
      pending > 0 && say(`Ещё ${pending} получат сразу новое.`, `${pending} more will get the new version.`),
      await approvalLine(turn, 'change'),
    );
  },

  async finish(turn) {
    const { app, actor, draft, say } = turn;
    const corrected = await approvedIfAdmin(
      turn,
      await correctBroadcast(app, actor, draft.id, asCorrection(draft.content)),
    );
    if (!corrected.ok) return corrected;
    if (isAwaitingApproval(corrected.value)) return ok(sentForApproval(turn, corrected.value));
    const { correction, content } = corrected.value;
    if (correction) await requestProgress(app, correction.job, actor.id);
    return ok(correctionStarted(content, say));
  },
};

export const correctBroadcastWizard: Feature = {
  flows: [flow],
  callbacks: {
    async 'bc:correct:'(visit, id) {
      const found = await loadBroadcast(visit.app, visit.actor, id, 'go on with a broadcast');
      if (!found.ok) return visit.tell(wordRefusal(found.refusal, visit.say));
      const { content } = found.value;
      const { recall } = await amendmentsOf(visit.app, id, found.value);
      if (recall && !leftCopies(recall))
        return visit.tell(visit.say('Рассылка отозвана.', 'The broadcast was recalled.'));
      await openWizard(visit, flow, { to: 'content', changes: { id, target: id, content } });
    },
  },
};
