import { ifSuspended } from '../../../../application/people/suspension.js';
import { mayPostTo } from '../../../../application/posts/access.js';
import { createPost } from '../../../../application/posts/commands.js';
import { previewPost, requireJoined } from '../../../../application/posts/editors.js';
import { ok } from '../../../../domain/kernel/result.js';
import type { ChatFacts } from '../../../../domain/posts/telegram-chat.js';
import type { Feature, Flow, Handler } from '../feature.js';
import { contentSteps } from '../wizard/content-steps.js';
import { optionsStep } from '../wizard/options-step.js';
import { previewStep } from '../wizard/preview-step.js';
import { confirmStep, timeStep } from '../wizard/time-steps.js';
import { continueWizard, openWizard } from '../wizard/wizard.js';
import { askChannel, channelStep, chooseChannel, typedChat } from './channel-step.js';
import { chatLine, outcomeScreen, timeLine } from './post-status.js';

const flow: Flow = {
  name: 'post',
  prefix: 'post:',
  verbatim: true,
  steps: [
    channelStep,
    ...contentSteps,
    optionsStep,
    previewStep(
      ({ offer }) => [
        [
          offer('send', '🚀 Опубликовать сейчас', '🚀 Publish now'),
          offer('schedule', '🕐 Запланировать', '🕐 Schedule'),
        ],
        [
          offer('edit', '✏️ Изменить текст', '✏️ Change the text'),
          offer('restart', '📢 Другой канал', '📢 Another channel'),
        ],
      ],
      previewPost,
    ),
    timeStep,
    confirmStep,
  ],
  admit: async ({ app, actor }, { target }) =>
    (await ifSuspended(app, actor)) ??
    (target === undefined ? requireJoined(actor) : mayPostTo(app, actor, (target as ChatFacts).id)),
  describe: ({ draft }) => Promise.resolve(chatLine(draft.target as ChatFacts)),

  async finish(turn) {
    const { id, target, content = {}, options, sendAt } = turn.draft;
    const created = await createPost(turn.app, turn.actor, id, {
      chatId: (target as ChatFacts).id,
      content,
      ...options,
      sendAt,
    });
    return created.ok ? ok(await outcomeScreen(turn, timeLine(turn, sendAt), created.value)) : created;
  },
};

const begin =
  (keep: boolean): Handler =>
  async (visit, typed) => {
    const joined = requireJoined(visit.actor);
    if (!joined.ok) return visit.refuse(joined.refusal);
    await openWizard(visit, flow, typed ? await chooseChannel(visit, typedChat(typed)) : askChannel, { keep });
  };

export const postWizard: Feature = {
  flows: [flow],
  commands: [{ name: 'post', description: ['Новый пост в канал', 'New channel post'], run: begin(false) }],
  menu: [{ label: ['📝 Новый пост в канал', '📝 New channel post'], callback: 'post:new', leadersOnly: true }],
  callbacks: { 'post:new': begin(false), 'post:chat:': begin(true), 'post:': continueWizard('post:') },
};
