import { requestProgress } from '../../../../application/notices/progress.js';
import { cancelPost, recallPost, resolvePost, retryPost } from '../../../../application/posts/commands.js';
import { answeringNotices } from '../../../../application/posts/editors.js';
import { getPost } from '../../../../application/posts/queries.js';
import { pauseSeries, resumeSeries } from '../../../../application/posts/series.js';
import type { PostOrSeriesView } from '../../../../application/posts/views.js';
import { refuse, type Result } from '../../../../domain/kernel/result.js';
import type { Feature, Handler, Visit } from '../feature.js';
import { wordRefusal } from '../refusals.js';
import { button } from '../screen.js';
import { gist } from '../wizard/message-content.js';
import { lines, type Words } from '../words.js';
import { chatLineOf, onPost, outcomeScreen, postData, tabData } from './post-status.js';

type PostChange = (visit: Visit, id: string, round: number) => Promise<Result<PostOrSeriesView>>;

/** The answer takes the place of the list or the notice. A list drawn again would put another post's button under a double tap. */
const answer = (done: Words, change: PostChange): Handler =>
  onPost(async (visit, id, round) => {
    const changed = await change(visit, id, round);
    if (!changed.ok) return visit.tell(wordRefusal(changed.refusal, visit.say));
    await visit.show(await outcomeScreen(visit, visit.say(...done), changed.value), visit.tapped);
  });

const cancel: PostChange = ({ app, actor }, id) => cancelPost(app, actor, id);

const drop: PostChange = async ({ app, actor }, id, round) => {
  const cancelled = await cancelPost(app, actor, id);
  const inDoubt = !cancelled.ok && cancelled.refusal.code === 'publication-unknown';
  return inDoubt ? resolvePost(app, actor, id, 'discard', round) : cancelled;
};

/** A repeated answer succeeds without sending anything, and must not be shown as if it had. */
const resend: PostChange = async ({ app, actor }, id, round) => {
  const resolved = await resolvePost(app, answeringNotices(actor), id, 'resend', round);
  const over = resolved.ok && resolved.value.status !== 'scheduled' && resolved.value.status !== 'publishing';
  return over ? refuse('conflict', 'publication-not-unknown', 'This question has been answered') : resolved;
};

const askToRecall = onPost(async ({ app, actor, say, show, tell }, id) => {
  const found = await getPost(app, actor, id);
  if (!found.ok) return tell(wordRefusal(found.refusal, say));
  const post = found.value;
  await show({
    text: lines(
      say('🗑 Отозвать пост?', '🗑 Recall the post?'),
      await chatLineOf(app, post.chatId),
      gist(post.content, say),
      '',
      say(
        'Он будет удалён из канала. Telegram позволяет это в течение 48 часов. Вернуть его будет нельзя.',
        'It is deleted from the channel. Telegram allows this for 48 hours. It cannot be undone.',
      ),
    ),
    buttons: [
      [button(say('🗑 Да, отозвать', '🗑 Yes, recall it'), await postData(app, 'recall-yes', post))],
      [button(say('← Нет, к списку', '← No, back to the list'), tabData('published', post.chatId))],
    ],
  });
});

const recall: PostChange = async ({ app, actor }, id) => {
  const recalled = await recallPost(app, actor, id);
  if (recalled.ok && recalled.value.recall) await requestProgress(app, recalled.value.recall.job, actor.id);
  return recalled;
};

const again: Words = ['🔁 Пост отправляется снова', '🔁 The post is being sent again'];

export const postActions: Feature = {
  callbacks: {
    'post:cancel:': answer(['✖️ Пост отменён', '✖️ Post cancelled'], cancel),
    'post:end:': answer(['✖️ Серия завершена', '✖️ Series ended'], cancel),
    'post:pause:': answer(['⏸ Серия на паузе', '⏸ Series paused'], ({ app, actor }, id) => pauseSeries(app, actor, id)),
    'post:resume:': answer(['▶️ Серия продолжена', '▶️ Series resumed'], ({ app, actor }, id) =>
      resumeSeries(app, actor, id),
    ),
    'post:drop:': answer(['✖️ Пост отменён', '✖️ Post cancelled'], drop),
    'post:retry:': answer(again, ({ app, actor }, id) => retryPost(app, answeringNotices(actor), id)),
    'post:seen:': answer(
      ['✅ Пост отмечен как опубликованный', '✅ The post is marked as published'],
      ({ app, actor }, id, round) => resolvePost(app, answeringNotices(actor), id, 'published', round),
    ),
    'post:resend:': answer(again, resend),
    'post:recall:': askToRecall,
    'post:recall-yes:': answer(['🗑 Отзыв начат', '🗑 Recall started'], recall),
  },
};
