import { listChats, searchChats } from '../../../../application/posts/chat-list.js';
import { findChat } from '../../../../application/posts/chats.js';
import { requireJoined } from '../../../../application/posts/editors.js';
import { listPosts } from '../../../../application/posts/queries.js';
import type { PostOrSeriesView } from '../../../../application/posts/views.js';
import type { ChatId } from '../../../../domain/posts/telegram-chat.js';
import type { Feature, Handler, Visit } from '../feature.js';
import { reasonLine } from '../reasons.js';
import { button, type Button } from '../screen.js';
import { amendmentLine } from '../screens/amendment-status.js';
import { postResultsButton } from '../screens/results.js';
import { packData, unpackData } from '../short-data.js';
import { showDate } from '../typed-time.js';
import { gist } from '../wizard/message-content.js';
import { lines, type Words } from '../words.js';
import { chatButtons, typedChat, unansweredLine } from './channel-step.js';
import { actionsOf, badges, chatLineOf, expired, postButtons, type Tab, tabData, tabs } from './post-status.js';

const pageLength = 8;

const empty: Record<Tab, Words> = {
  queue: [
    'Очередь пуста. Вышедшие посты — в «Опубликованных».',
    'Nothing is waiting. Posts that have gone out are under "Published".',
  ],
  published: ['Бот здесь ещё ничего не публиковал.', 'The bot has published nothing here yet.'],
  trouble: ['Постов с ошибками нет.', 'There are no failed posts.'],
};

function entry({ bot, say }: Visit, post: PostOrSeriesView): string {
  const at = post.kind === 'series' ? post.nextAt : (post.publishedAt ?? post.sendAt);
  const date = at === null ? '' : ` · ${showDate(at, bot.settings.timezone)}`;
  const headline = say(...badges[post.status]) + date;
  if (post.kind === 'series') return lines(`${say('🔁 Серия', '🔁 Series')} · ${headline}`, gist(post.content, say));
  return lines(
    headline,
    gist(post.content, say),
    post.reason !== null && reasonLine(post.reason, say),
    amendmentLine(post, say),
  );
}

async function showPosts(visit: Visit, chatId: ChatId, tab: Tab, over?: number, cursor?: string): Promise<void> {
  const { app, bot, actor, say } = visit;
  const { title, statuses } = tabs[tab];
  const listed = await listPosts(app, actor, {
    chatId,
    statuses,
    latestFirst: tab !== 'queue',
    limit: pageLength,
    cursor,
  });
  if (!listed.ok) return visit.refuse(listed.refusal);
  const { items, nextCursor } = listed.value;
  const trouble =
    tab === 'queue' && (await listPosts(app, actor, { chatId, statuses: tabs.trouble.statuses, limit: 1 }));
  const rows: Button[][] = [];
  for (const [index, post] of items.entries()) {
    const suffix = items.length > 1 ? ` №${index + 1}` : '';
    rows.push([
      ...(await postResultsButton(app, post, say, suffix)),
      ...(await postButtons(app, post, actionsOf(post), say, suffix)),
    ]);
  }
  if (nextCursor !== null) {
    rows.push([button(say('Дальше →', 'More →'), await packData(app, 'post:list:', `${tab} ${chatId} ${nextCursor}`))]);
  }
  const otherTabs = (Object.keys(tabs) as Tab[]).filter((one) => one !== tab || cursor !== undefined);
  const text = [
    lines(await chatLineOf(app, chatId), say(...(title as Words))),
    ...items.map((post, index) => `${index + 1}. ${entry(visit, post)}`),
    items.length === 0 ? say(...empty[tab]) : `${say('Часовой пояс', 'Time zone')}: ${bot.settings.timezone}`,
    trouble &&
      trouble.ok &&
      trouble.value.items.length > 0 &&
      say('⚠️ Есть посты с ошибками.', '⚠️ Some posts have failed.'),
  ];
  const buttons = [
    ...rows,
    otherTabs.map((one) => button(say(...(tabs[one].title as Words)), tabData(one, chatId))),
    [button(say('📝 Новый пост', '📝 New post'), `post:chat:${chatId}`)],
  ];
  await visit.show({ text: text.filter(Boolean).join('\n\n'), buttons }, over);
}

/** Without a chat named, it asks which one, unless there is only one. */
const open: Handler = async (visit, typed) => {
  const { app, actor, say, show, refuse } = visit;
  const joined = requireJoined(actor);
  if (!joined.ok) return refuse(joined.refusal);
  const named = typedChat(typed);
  if (named !== undefined) {
    const found = await findChat(app, actor, named);
    return found.ok ? showPosts(visit, found.value.id, 'queue') : refuse(found.refusal);
  }
  const listed = await listChats(app, actor);
  const [first, second] = listed.chats;
  const whole = listed.nextCursor === null && !listed.unanswered;
  if (first && !second && whole && typed === '') return showPosts(visit, first.id, 'queue');
  const text = first
    ? say('📋 Посты какого канала показать?', "📋 Which channel's posts?")
    : say(
        'Бот не нашёл каналов, где вы можете публиковать. Сделайте его администратором канала и напишите /posts @имя_канала или начните с /post.',
        'The bot found no channel where you may post. Make it an administrator of one and type /posts @channel_name, or begin with /post.',
      );
  await show({ text: lines(text, unansweredLine(listed, say)), buttons: chatButtons(listed, 'posts', say) });
};

/** For a chat that someone else added. A private group has neither a name to type nor posts that name it when forwarded. */
const search =
  (purpose: 'chat' | 'posts'): Handler =>
  async ({ app, actor, say, show, refuse }, cursor) => {
    const joined = requireJoined(actor);
    if (!joined.ok) return refuse(joined.refusal);
    const found = await searchChats(app, actor, cursor);
    const text =
      found.chats.length > 0
        ? say('🔎 Вы можете публиковать и здесь:', '🔎 You may post here too:')
        : found.nextCursor === null
          ? say('🔎 Других каналов не нашлось.', '🔎 No more channels were found.')
          : say('🔎 Пока не нашлось. Можно искать дальше.', '🔎 None so far. You can look further.');
    await show({ text: lines(text, unansweredLine(found, say)), buttons: chatButtons(found, purpose, say) });
  };

const turnPage: Handler = async (visit, argument) => {
  const [tab = '', chat = '', cursor] = (await unpackData(visit.app, argument))?.split(' ') ?? [];
  const chatId = typedChat(chat);
  if (chatId === undefined || !Object.hasOwn(tabs, tab)) return visit.tell(visit.say(...expired));
  await showPosts(visit, chatId, tab as Tab, visit.tapped, cursor);
};

export const postList: Feature = {
  commands: [{ name: 'posts', description: ['Очередь постов канала', "A channel's queue of posts"], run: open }],
  menu: [{ label: ['🗓 Очередь постов', '🗓 Queue of posts'], callback: 'post:posts:', leadersOnly: true }],
  callbacks: {
    'post:posts:': open,
    'post:list:': turnPage,
    'post:find-chat:': search('chat'),
    'post:find-posts:': search('posts'),
  },
};
