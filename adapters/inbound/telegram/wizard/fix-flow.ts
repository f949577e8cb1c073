import { changeBroadcast, resumeBroadcast } from '../../../../application/broadcasts/commands.js';
import { loadBroadcast } from '../../../../application/broadcasts/decide.js';
import { getBroadcast } from '../../../../application/broadcasts/queries.js';
import { isAwaitingApproval } from '../../../../domain/broadcasts/broadcast.js';
import { ok } from '../../../../domain/kernel/result.js';
import { approvalLine, approvedIfAdmin, sentForApproval } from '../approval/terms.js';
import type { Feature, Flow } from '../feature.js';
import { refusalNotice, wordRefusal } from '../refusals.js';
import { causeLine } from '../screens/broadcast-status.js';
import { lines } from '../words.js';
import { contentSteps } from './content-steps.js';
import { gist } from './message-content.js';
import { previewStep } from './preview-step.js';
import { confirmStep } from './time-steps.js';
import { openWizard, outdated } from './wizard.js';

/** Replaces the content of a stopped or rejected broadcast and resumes it. The draft's id and target are the broadcast's id. */
const flow: Flow = {
  name: 'fix-broadcast',
  prefix: 'bc:',
  steps: [
    ...contentSteps,
    previewStep(({ offer }) => [
      [offer('send', '▶️ Продолжить рассылку', '▶️ Resume the broadcast')],
      [offer('edit', '✏️ Изменить текст', '✏️ Change the text')],
    ]),
    confirmStep,
  ],
  admit: ({ app, actor }, { id }) => loadBroadcast(app, actor, id, 'go on with a broadcast'),

  async describe(turn) {
    const { app, actor, draft, say } = turn;
    const found = await getBroadcast(app, actor, draft.id);
    if (!found.ok) return refusalNotice(found.refusal, say);
    const { pending } = found.value.stats;
    return lines(
      say('✏️ Исправление рассылки', '✏️ Fixing the broadcast'),
      causeLine(found.value, say),
      say(`📬 Новое сообщение получат оставшиеся: ${pending}`, `📬 The new message goes to the remaining ${pending}`),
      await approvalLine(turn, 'change'),
    );
  },

  async finish(turn) {
    const { app, actor, draft, say } = turn;
    const changed = await changeBroadcast(app, actor, draft.id, { content: draft.content });
    const asked =
      changed.ok && !isAwaitingApproval(changed.value) ? await resumeBroadcast(app, actor, draft.id) : changed;
    const resumed = await approvedIfAdmin(turn, asked);
    if (!resumed.ok) return resumed;
    if (isAwaitingApproval(resumed.value)) return ok(sentForApproval(turn, resumed.value));
    return ok({ text: lines(say('▶️ Рассылка продолжена', '▶️ Broadcast resumed'), gist(resumed.value.content, say)) });
  },
};

export const fixWizard: Feature = {
  flows: [flow],
  callbacks: {
    async 'bc:fix:'(visit, id) {
      const found = await loadBroadcast(visit.app, visit.actor, id, 'go on with a broadcast');
      if (!found.ok) return visit.tell(wordRefusal(found.refusal, visit.say));
      const { status, content } = found.value;
      if (!['failed', 'paused', 'rejected'].includes(status)) return visit.tell(visit.say(...outdated));
      await openWizard(visit, flow, { to: 'content', changes: { id, target: id, content } });
    },
  },
};
