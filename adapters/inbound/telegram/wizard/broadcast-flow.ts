import { countAudience } from '../../../../application/audiences/count.js';
import type { SegmentChoice } from '../../../../application/audiences/segment-presets.js';
import { resolveAudience } from '../../../../application/audiences/resolve.js';
import { createBroadcast } from '../../../../application/broadcasts/commands.js';
import { forecast } from '../../../../application/broadcasts/forecast.js';
import { quotaOf } from '../../../../application/broadcasts/quota.js';
import { requireLeader } from '../../../../application/people/leaders.js';
import { ifSuspended } from '../../../../application/people/suspension.js';
import type { Audience } from '../../../../domain/audiences/audience.js';
import { isAwaitingApproval } from '../../../../domain/broadcasts/broadcast.js';
import { quotaUsedUp } from '../../../../domain/broadcasts/quota.js';
import { ok, refuse, type Refused } from '../../../../domain/kernel/result.js';
import { approvalLine, approvedIfAdmin, sentForApproval } from '../approval/terms.js';
import { editedIn } from '../edited.js';
import type { Feature, Flow, Handler, Turn, Visit } from '../feature.js';
import { refusalNotice } from '../refusals.js';
import { controlsOf, listButton } from '../screens/broadcast-status.js';
import { overCapLine, showTimes, waitingLine } from '../screens/waits.js';
import { lines } from '../words.js';
import { contentSteps } from './content-steps.js';
import { gist } from './message-content.js';
import { optionsStep } from './options-step.js';
import { previewStep } from './preview-step.js';
import { askSegment, chooseSegment, segmentStep, segmentTitle } from './segment-step.js';
import { confirmStep, timesOf, timeStep } from './time-steps.js';
import { continueWizard, openWizard, outdated } from './wizard.js';

/** The scope comes from who is asking, never from a button. */
function audienceOf({ actor }: Visit, target: unknown): Audience {
  const { segment } = target as SegmentChoice;
  return { leaderId: actor.id, ...(segment && { segment }) };
}

const kind = { channel: 'telegram', category: 'marketing' } as const;

const count = (visit: Visit, target: unknown): ReturnType<typeof countAudience> =>
  countAudience(visit.app, visit.actor, { ...kind, audience: audienceOf(visit, target) });

/** What the cap, quiet hours and local time would do. Until a time is chosen, that is to a broadcast sent now. */
async function forecastLines(turn: Turn, reachable: number): Promise<string[]> {
  const { app, bot, draft, say } = turn;
  const audience = await resolveAudience(app, audienceOf(turn, draft.target));
  if (!audience.ok) return [];
  const isTimed = draft.step === confirmStep.name;
  const planned = { ...kind, sender: bot.settings.name, audience: audience.value, ...(isTimed && timesOf(turn)) };
  const found = await forecast(app, planned, reachable);
  const told = [overCapLine(found, say), waitingLine(found.waiting, say, bot.settings.timezone)].filter(
    (line) => line !== false,
  );
  return isTimed || told.length === 0 ? told : [say('Если отправить сейчас:', 'If it is sent now:'), ...told];
}

async function refusalIfEmpty(visit: Visit, target: unknown): Promise<Refused | undefined> {
  const counted = await count(visit, target);
  const isEmpty = counted.ok && counted.value.reachable === 0;
  return isEmpty ? refuse('invalid', 'audience-empty', 'Nobody in this segment can be reached') : undefined;
}

async function quotaLine({ app, actor, say }: Visit): Promise<string | false> {
  const quota = await quotaOf(app, actor.id);
  if (!quota) return false;
  const { left, perDay } = quota;
  return say(`📅 Осталось рассылок на сегодня: ${left} из ${perDay}`, `📅 Broadcasts left today: ${left} of ${perDay}`);
}

const flow: Flow = {
  name: 'broadcast',
  prefix: 'bc:',
  offersLocalTime: true,
  steps: [
    segmentStep,
    ...contentSteps,
    optionsStep,
    previewStep(({ offer }) => [
      [offer('send', '🚀 Отправить сейчас', '🚀 Send now'), offer('schedule', '🕐 Запланировать', '🕐 Schedule')],
      [
        offer('edit', '✏️ Изменить текст', '✏️ Change the text'),
        offer('restart', '👥 Другой сегмент', '👥 Another segment'),
      ],
    ]),
    timeStep,
    confirmStep,
  ],
  admit: async ({ app, actor }) => (await ifSuspended(app, actor)) ?? requireLeader(app, actor),

  async describe(turn) {
    const { draft, say } = turn;
    const counted = await count(turn, draft.target);
    if (!counted.ok) return refusalNotice(counted.refusal, say);
    const { matching, reachable } = counted.value;
    return lines(
      segmentTitle(draft.target as SegmentChoice, say),
      say(`📊 В сегменте: ${matching} чел.`, `📊 In the segment: ${matching}`),
      say(`📬 Получат рассылку: ${reachable}`, `📬 Can be reached: ${reachable}`),
      say(
        'Структура — это те, кто закреплён прямо за вами, без их партнёров.',
        'Your structure is those directly under you, without their own partners.',
      ),
      reachable < matching &&
        say(
          'Остальные не дали согласия или недоступны в Telegram.',
          'The rest have not consented, or cannot be reached on Telegram.',
        ),
      ...(await forecastLines(turn, reachable)),
      await quotaLine(turn),
      await approvalLine(turn, 'broadcast'),
    );
  },

  async finish(turn) {
    const { app, bot, actor, draft, say } = turn;
    const { tracking, ...manner } = draft.options ?? {};
    const request = {
      audience: audienceOf(turn, draft.target),
      content: draft.content ?? {},
      ...timesOf(turn),
      ...manner,
      ...(tracking && { tracking: { clicks: true } }),
    };
    const created =
      (await refusalIfEmpty(turn, draft.target)) ??
      (await approvedIfAdmin(turn, await createBroadcast(app, actor, draft.id, request)));
    if (!created.ok) return created;
    if (isAwaitingApproval(created.value)) return ok(sentForApproval(turn, created.value));
    const { content, waiting } = created.value;
    const time = showTimes(created.value, say, bot.settings.timezone);
    if (time === undefined)
      return ok({ text: lines(say('🚀 Рассылка запущена', '🚀 Broadcast launched'), gist(content, say)) });
    return ok({
      text: lines(
        say(`🕐 Запланирована на ${time}`, `🕐 Scheduled for ${time}`),
        gist(content, say),
        waitingLine(waiting, say, bot.settings.timezone),
      ),
      buttons: [controlsOf(created.value, say), [listButton(say)]],
    });
  },
};

/** A leader with no broadcast left today hears of it before they write one. */
const begin: Handler = async (visit) => {
  const quota = await quotaOf(visit.app, visit.actor.id);
  await (quota?.left === 0 ? visit.refuse(quotaUsedUp(quota.perDay).refusal) : openWizard(visit, flow, askSegment));
};

export const broadcastWizard: Feature = {
  flows: [flow],
  commands: [
    { name: 'broadcast', description: ['Новая рассылка (для лидеров)', 'New broadcast (for leaders)'], run: begin },
  ],
  menu: [{ label: ['📣 Новая рассылка', '📣 New broadcast'], callback: 'bc:new', leadersOnly: true }],
  callbacks: {
    'bc:new': begin,
    'bc:restart': (visit) => openWizard(visit, flow, askSegment, { keep: true }),
    async 'bc:seg:'(visit, argument) {
      const move = chooseSegment((await editedIn(visit.bot)).segments, argument);
      if (!move) return visit.tell(visit.say(...outdated));
      const empty = move.changes?.target === undefined ? undefined : await refusalIfEmpty(visit, move.changes.target);
      const again = empty && { ...askSegment, notice: refusalNotice(empty.refusal, visit.say) };
      await openWizard(visit, flow, again ?? move, { keep: true });
    },
    'bc:': continueWizard('bc:'),
  },
};
