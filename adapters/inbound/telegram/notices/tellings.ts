import { findApprovalRequest } from '../../../../application/broadcasts/approval-request.js';
import { sendSample } from '../../../../application/broadcasts/preview.js';
import { refusedOncePersonalised } from '../../../../application/content/telegram/render.js';
import { noticedBroadcast } from '../../../../application/notices/pending.js';
import { authorCannotAnswer, type Reader } from '../../../../application/posts/editors.js';
import { findDueNotice } from '../../../../application/posts/notices.js';
import type { About } from '../../../../domain/notices/notice.js';
import { requestPanel } from '../approval/request.js';
import type { Bot } from '../feature.js';
import { postNotice } from '../posts/notices.js';
import type { Screen } from '../screen.js';
import type { Say } from '../words.js';
import { broadcastNotice } from './broadcast-notice.js';
import { leaderNotice, teamNote } from './leader-notice.js';

export type Told = 'told' | 'unreachable' | 'later';

export interface Telling {
  authorId: string | null;
  screen: (say: Say, reader: Reader) => Screen | Promise<Screen>;
  /** Whether the administrators must hear of it too, given how telling the author went. */
  needsAdmins?: (author: Told) => boolean | Promise<boolean>;
}

/** Undefined when there is nothing to tell any more, as when someone has settled a post's doubt. */
export async function tellingOf(bot: Bot, about: About): Promise<Telling | undefined> {
  switch (about.kind) {
    case 'broadcast':
    case 'review': {
      const broadcast = await noticedBroadcast(bot.app, about);
      return (
        broadcast && { authorId: broadcast.authorId, screen: (say) => broadcastNotice(bot, about, broadcast, say) }
      );
    }
    case 'leader':
      return { authorId: about.id, screen: (say) => leaderNotice(bot, about.news, say) };
    case 'newcomers': {
      const screen = await teamNote(bot, about);
      return screen && { authorId: about.id, screen };
    }
    case 'approval':
      return askingAdmins(bot, about.id, about.number);
    case 'post': {
      const due = await findDueNotice(bot.app, about.id, about.number);
      return (
        due && {
          authorId: due.post.authorId,
          screen: (say) => postNotice(bot, due, say),
          needsAdmins: (author) => author === 'unreachable' || (author === 'told' && authorCannotAnswer(bot.app, due)),
        }
      );
    }
  }
}

/** Each administrator gets a copy, filled in as for its author, and the question under it. */
async function askingAdmins(bot: Bot, id: string, number: number): Promise<Telling | undefined> {
  const request = await findApprovalRequest(bot.app, id, number);
  return (
    request && {
      authorId: null,
      needsAdmins: () => true,
      async screen(say, reader) {
        const sent = await sendSample(bot.app, bot.lane, { ...request.author, ...reader }, request.content);
        const copy = sent.ok
          ? sent.value
          : ({ delivered: false, reason: refusedOncePersonalised(sent.refusal) } as const);
        return requestPanel(bot, request, copy, say);
      },
    }
  );
}
