import { weightOf } from '../../domain/content/telegram-content.js';
import { chunkId } from '../../domain/delivery/delivery.js';
import { emit } from '../../domain/kernel/aggregate.js';
import { notGiven, type Reason } from '../../domain/kernel/reason.js';
import { postDelivery } from '../../domain/posts/post-delivery.js';
import { claim, endPinning, fail } from '../../domain/posts/post-rules.js';
import { post, type Post, postIdOf, theChat } from '../../domain/posts/post.js';
import { addressOf } from '../../domain/posts/telegram-chat.js';
import type { Locate } from '../amendments/job.js';
import { withCountedLinks } from '../content/links/telegram-links.js';
import { storeAnswerButtons } from '../content/telegram/answer-buttons.js';
import type { JobKind, Prepared } from '../delivery/jobs/job-kind.js';
import { isSuspended } from '../people/suspension.js';
import type { TelegramCopy } from '../ports/telegram-operation.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';
import { currentAddress, noteChatMoved } from './chats.js';
import { decide, type PostRule } from './post-stream.js';

const plan: JobKind['plan'] = () => Promise.resolve({ targets: [theChat], cursor: null });

const postOf = async (app: App, job: string): Promise<Post | undefined> =>
  (await load(app, post, postIdOf(job) ?? '')).state;

/** A message's id means nothing in the supergroup that its group became, so a sent post is never followed there. */
async function sentTo(app: App, post: Post): Promise<string> {
  const { chatId } = (await load(app, postDelivery, chunkId(post.job, 0))).state.target;
  return chatId === undefined ? (post.claim?.address ?? addressOf(post.chatId)) : String(chatId);
}

/** Once the public address has been unset, plain links serve better than no post. */
async function copyOf(app: App, job: string, { content, linkPreview, tracking }: Post): Promise<TelegramCopy> {
  const callbacks = (await storeAnswerButtons(app, content))('anyone');
  return {
    content: tracking && app.publicUrl ? await withCountedLinks(app, job, content) : content,
    linkPreview,
    callbacks,
  };
}

export function postingJob(app: App): JobKind {
  const inRound = (job: string, rule: PostRule): ReturnType<typeof decide> =>
    decide(app, postIdOf(job) ?? '', (state, seen) =>
      state.job === job && seen.job === job ? rule(state, seen) : emit(),
    );

  return {
    plan,
    async prepare({ id, dueAt }) {
      const post = await postOf(app, id);
      if (post?.job !== id || post.status !== 'scheduled') return undefined;
      // An earlier sender's claim can keep an expired post from being ended for a few seconds.
      if ((post.expiresAt ?? Infinity) <= app.clock.now()) return undefined;
      // A post is tied to its time, so it waits for someone's retry, and not for the end of the suspension.
      if (await isSuspended(app, post.authorId)) {
        const stopped: Prepared = { target: theChat, fail: { code: 'post-author-suspended' } };
        return { contentVersion: post.contentVersion, prepared: [stopped] };
      }
      const { content, silent, topicId } = post;
      const address = await currentAddress(app, post.chatId);
      const operation = { type: 'telegram-send', ...(await copyOf(app, id, post)), silent, topicId } as const;
      const dispatch = { address, operation, weight: weightOf(content), paid: false };
      return {
        contentVersion: post.contentVersion,
        prepared: [{ target: theChat, dispatch }],
        async reserve() {
          const claimed = await inRound(id, (state, seen) => claim(state, seen, post, address, dueAt));
          return claimed.ok && claimed.value.events.at(-1)?.type === 'PublicationClaimed';
        },
      };
    },
    moved: (_, { from, to }) => noteChatMoved(app, from, Number(to)),
    async complete({ id }) {
      await inRound(id, () => emit());
    },
    async fail({ id }, { cause, contentVersion }) {
      await inRound(id, (state, seen) => fail(state, seen, cause, contentVersion));
    },
  };
}

/** A job of its own, so that nothing that befalls it can fail or repeat the post. */
export function pinningJob(app: App): JobKind {
  async function end(job: string, failure: Reason | undefined): Promise<void> {
    await decide(app, postIdOf(job) ?? '', (state, seen) => endPinning(state, seen, failure));
  }

  async function pinOf(post: Post): Promise<Prepared> {
    const [messageId = 0] = post.messageIds;
    if (post.recalled) return { target: theChat, fail: { code: 'recalled' } };
    if (messageId === 0) return { target: theChat, fail: { code: 'post-id-unknown' } };
    const operation = { type: 'telegram-pin', messageId } as const;
    return { target: theChat, dispatch: { address: await sentTo(app, post), operation, weight: 1, paid: false } };
  }

  return {
    plan,
    async prepare({ id }) {
      const post = await postOf(app, id);
      return post && { contentVersion: 0, prepared: [await pinOf(post)] };
    },
    async complete({ id }) {
      const { target } = (await load(app, postDelivery, chunkId(id, 0))).state;
      await end(id, target.state === 'sent' ? undefined : (target.reason ?? notGiven));
    },
    fail: ({ id }, { cause }) => end(id, cause),
  };
}

export const locatePost =
  (app: App): Locate =>
  async (job) => {
    const post = await postOf(app, job);
    if (!post) return new Map();
    return new Map([[theChat, { address: await sentTo(app, post), copy: await copyOf(app, job, post) }]]);
  };
