import { requestProgress } from '../../../../application/notices/progress.js';
import { changePost, correctPost } from '../../../../application/posts/commands.js';
import { previewPost } from '../../../../application/posts/editors.js';
import { getPost } from '../../../../application/posts/queries.js';
import type { PostView } from '../../../../application/posts/views.js';
import { ok } from '../../../../domain/kernel/result.js';
import type { Feature, Flow, Handler, Step } from '../feature.js';
import { wordRefusal } from '../refusals.js';
import { showTime } from '../typed-time.js';
import { contentSteps } from '../wizard/content-steps.js';
import { applyStep, asCorrection, correctionStarted, correctionSteps } from '../wizard/correction-steps.js';
import { optionsStep } from '../wizard/options-step.js';
import { confirmStep, timeStep } from '../wizard/time-steps.js';
import { openWizard } from '../wizard/wizard.js';
import { lines } from '../words.js';
import {
  type Action,
  actionsOf,
  chatLineOf,
  expired,
  onPost,
  outcomeScreen,
  postButtons,
  timeLine,
} from './post-status.js';

// In all these flows the draft's id is the post's, and its target is the post's place and time when the flow began.
type Target = Pick<PostView, 'chatId' | 'sendAt'>;

const admit: Flow['admit'] = ({ app, actor }, { id }) => getPost(app, actor, id);

/** There is no preview to go back to, so sending at once is offered here. */
const newTimeStep: Step = {
  ...timeStep,
  async screen(turn) {
    const { text, buttons: [presets = []] = [] } = await timeStep.screen(turn);
    return { text, buttons: [presets, [turn.offer('send', '🚀 Опубликовать сейчас', '🚀 Publish now')]] };
  },
  taps: { ...timeStep.taps, back: () => ({ to: 'time' }) },
};

const reschedule: Flow = {
  name: 'reschedule-post',
  prefix: 'post:',
  steps: [newTimeStep, confirmStep],
  admit,
  async describe({ app, bot, draft, say }) {
    const { chatId, sendAt } = draft.target as Target;
    const time = showTime(sendAt, bot.settings.timezone);
    return lines(say(`🕐 Перенос поста с ${time}`, `🕐 Moving the post from ${time}`), await chatLineOf(app, chatId));
  },
  async finish(turn) {
    const { id, sendAt } = turn.draft;
    const changed = await changePost(turn.app, turn.actor, id, { sendAt: sendAt ?? null });
    return changed.ok ? ok(await outcomeScreen(turn, timeLine(turn, sendAt), changed.value)) : changed;
  },
};

const correct: Flow = {
  name: 'correct-post',
  prefix: 'post:',
  verbatim: true,
  steps: correctionSteps(previewPost),
  admit,
  describe: async ({ app, draft, say }) =>
    lines(say('✏️ Исправление поста', '✏️ Correcting a post'), await chatLineOf(app, (draft.target as Target).chatId)),
  async finish({ app, actor, draft, say }) {
    const corrected = await correctPost(app, actor, draft.id, asCorrection(draft.content));
    if (!corrected.ok) return corrected;
    const { correction, content } = corrected.value;
    if (correction) await requestProgress(app, correction.job, actor.id);
    return ok(correctionStarted(content, say));
  },
};

const rewrite: Flow = {
  name: 'rewrite-post',
  prefix: 'post:',
  verbatim: true,
  steps: [...contentSteps, optionsStep, applyStep(['✅ Сохранить', '✅ Save'], previewPost)],
  admit,
  describe: async ({ app, draft, say }) =>
    lines(say('✏️ Изменение поста', '✏️ Editing a post'), await chatLineOf(app, (draft.target as Target).chatId)),
  async finish(turn) {
    const { app, actor, draft, say } = turn;
    const changed = await changePost(app, actor, draft.id, { content: draft.content, ...draft.options });
    if (!changed.ok) return changed;
    const post = changed.value;
    if (post.status !== 'failed') return ok(await outcomeScreen(turn, say('✏️ Пост изменён', '✏️ Post changed'), post));
    const headline = say('✏️ Пост изменён, но не отправлен', '✏️ The post is changed, but not sent');
    const { text, buttons = [] } = await outcomeScreen(turn, headline, post);
    return ok({ text, buttons: [await postButtons(app, post, ['retry'], say), ...buttons] });
  },
};

const begin = (action: Action, flow: Flow, to: string): Handler =>
  onPost(async (visit, id) => {
    const found = await getPost(visit.app, visit.actor, id);
    if (!found.ok) return visit.tell(wordRefusal(found.refusal, visit.say));
    if (!actionsOf(found.value).includes(action)) return visit.tell(visit.say(...expired));
    const { chatId, sendAt, content, silent, linkPreview, tracking } = found.value;
    const options = { silent, linkPreview, tracking };
    const target: Target = { chatId, sendAt };
    await openWizard(visit, flow, { to, changes: { id, target, content, options, previewed: flow === reschedule } });
  });

export const postChanges: Feature = {
  flows: [reschedule, rewrite, correct],
  callbacks: {
    'post:move:': begin('move', reschedule, 'time'),
    'post:rewrite:': begin('rewrite', rewrite, 'content'),
    'post:correct:': begin('correct', correct, 'content'),
  },
};
