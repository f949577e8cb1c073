import type { BroadcastView } from '../../../../application/broadcasts/views.js';
import type { PollResults } from '../../../../application/engagement/polls.js';
import { getPostStatistics } from '../../../../application/engagement/post-statistics.js';
import { getStatistics } from '../../../../application/engagement/statistics.js';
import type { PostOrSeriesView } from '../../../../application/posts/views.js';
import type { App } from '../../../../application/runtime/app.js';
import { trackingOf } from '../../../../domain/broadcasts/broadcast.js';
import type { TelegramContent } from '../../../../domain/content/telegram-content.js';
import type { Feature, Handler, Visit } from '../feature.js';
import { onPost, postData } from '../posts/post-status.js';
import { wordRefusal } from '../refusals.js';
import { button, type Button } from '../screen.js';
import { gist } from '../wizard/message-content.js';
import { excerpt, fitted, lines, type Say } from '../words.js';

const label = (say: Say, suffix: string): string => say('📊 Итоги', '📊 Results') + suffix;

/** None for what has neither votes nor clicks to show. */
export const broadcastResultsButton = (view: BroadcastView, say: Say, suffix = ''): Button[] =>
  view.stats.sent > 0 && (hasPoll(view.content) || trackingOf(view).clicks)
    ? [button(label(say, suffix), `bc:results:${view.id}`)]
    : [];

export const postResultsButton = async (app: App, post: PostOrSeriesView, say: Say, suffix = ''): Promise<Button[]> =>
  post.status === 'published' && (hasPoll(post.content) || post.tracking)
    ? [button(label(say, suffix), await postData(app, 'results', post))]
    : [];

const hasPoll = ({ poll }: TelegramContent): boolean => poll !== undefined;

function pollLines(poll: PollResults | null, say: Say): string[] {
  if (!poll) return [];
  const { question, voters, options } = poll;
  const share = (votes: number): string => (voters > 0 ? ` (${Math.round((100 * votes) / voters)}%)` : '');
  return [
    `📊 ${question}`,
    say(`Проголосовали: ${voters}`, `Voted: ${voters}`),
    ...options.map(({ text, votes }) => `• ${text}: ${votes}${share(votes)}`),
  ];
}

const linkLine = (url: string, count: number): string => `• ${excerpt(url, 100)}: ${count}`;

async function showLines({ show }: Visit, ...all: Parameters<typeof lines>): Promise<void> {
  await show({ text: fitted(lines(...all)) });
}

const ofBroadcast: Handler = async (visit, id) => {
  const { app, actor, say, tell } = visit;
  const found = await getStatistics(app, actor, id);
  if (!found.ok) return tell(wordRefusal(found.refusal, say));
  const { broadcast, links, poll } = found.value;
  const { sent, clicked } = broadcast.stats;
  await showLines(
    visit,
    !poll && gist(broadcast.content, say),
    ...pollLines(poll, say),
    clicked !== undefined &&
      say(`🖱 Перешли по ссылкам: ${clicked} из ${sent}`, `🖱 Clicked a link: ${clicked} of ${sent}`),
    ...links.map(({ url, tally }) => linkLine(url, tally.clicked ?? 0)),
  );
};

const ofPost = onPost(async (visit, id) => {
  const { app, actor, say, tell } = visit;
  const found = await getPostStatistics(app, actor, id);
  if (!found.ok) return tell(wordRefusal(found.refusal, say));
  const { links, poll } = found.value;
  await showLines(
    visit,
    ...pollLines(poll, say),
    links.length > 0 && say('🖱 Переходы по ссылкам:', '🖱 Clicks on each link:'),
    links.length === 0 && !poll && say('В этом посте нет ссылок.', 'This post has no links.'),
    ...links.map(({ url, clicks }) => linkLine(url, clicks)),
  );
});

export const results: Feature = { callbacks: { 'bc:results:': ofBroadcast, 'post:results:': ofPost } };
