import { countVotes } from '../../../../application/engagement/polls.js';
import { asError, type Metric } from '../../../../application/ports/observability.js';
import { StoreUnavailable } from '../../../../application/ports/store-unavailable.js';
import { dispatch } from '../dispatch.js';
import type { Bot } from '../feature.js';
import { findRoute } from '../find-route.js';
import type { Arrival } from '../visit.js';
import { handleOnce } from './handle-once.js';
import { holdReceipt } from './receipt.js';
import type { Incoming, PollNews } from './update.js';

export interface Inbox {
  /**
   * Handles the update after the same person's earlier ones, and says whether it was ours. Throws if it was not
   * handled. Given `insistUntil`, it keeps its place and retries until that aborts.
   */
  take: (incoming: Incoming | PollNews, insistUntil?: AbortSignal) => Promise<boolean>;
  drained: () => Promise<void>;
}

const updatesHandled: Metric = {
  name: 'vestnik_telegram_updates_total',
  help: 'Updates that the bot has dealt with',
  labels: ['kind'],
};

/** More than an album. Replies to a chat go about once a second, so a longer queue is worked off in silence. */
const floodLength = 15;
/** More than polling ever takes at once. */
const maxQueueLength = 200;
const retryMs = 1000;

export function createInbox(bot: Bot): Inbox {
  const { app } = bot;
  const queues = new Map<number, { length: number; last: Promise<unknown> }>();

  function handle(arrival: Arrival, insistUntil: AbortSignal | undefined): Promise<boolean> {
    const { incoming } = arrival;
    // If only marking it as handled fails, a retry must not reply again.
    let outcome: boolean | undefined;
    return insist(incoming, insistUntil, () =>
      handleOnce(bot, incoming, async () => (outcome ??= await dispatch(bot, arrival))),
    );
  }

  async function insist(
    incoming: Incoming | PollNews,
    insistUntil: AbortSignal | undefined,
    work: () => Promise<boolean>,
  ): Promise<boolean> {
    for (let attempt = 0; !insistUntil?.aborted; attempt++) {
      try {
        const handled = await work();
        app.metrics.add(updatesHandled, { kind: incoming.kind });
        return handled;
      } catch (thrown) {
        if (!insistUntil) throw thrown;
        if (attempt === 0) app.logger.warn({ update: incoming.id, error: asError(thrown) }, 'update waits for a store');
        await app.clock.sleep(retryMs, insistUntil);
      }
    }
    throw new StoreUnavailable('The bot', 'it is stopping');
  }

  async function enqueue({ incoming, receipt }: Omit<Arrival, 'muted'>, insistUntil?: AbortSignal): Promise<boolean> {
    const { id } = incoming.sender;
    const queue = queues.get(id) ?? { length: 0, last: Promise.resolve() };
    if (queue.length >= maxQueueLength) throw new StoreUnavailable('This chat', 'too many of its updates are waiting');
    const arrival = { incoming, receipt, muted: () => queue.length > floodLength };
    const handling = queue.last.then(() => handle(arrival, insistUntil));
    queue.last = Promise.allSettled([handling]);
    queue.length++;
    queues.set(id, queue);
    try {
      return await handling;
    } finally {
      if (--queue.length === 0) queues.delete(id);
    }
  }

  return {
    async take(incoming, insistUntil) {
      if (incoming.kind === 'poll') {
        return insist(incoming, insistUntil, () => countVotes(app, incoming.pollId, incoming.id, incoming.votes));
      }
      const isRouted = findRoute(bot.features, incoming) !== undefined;
      // The owner's bot answers its own buttons.
      const ours = bot.settings.updates !== 'forwarded' || isRouted;
      const receipt = incoming.queryId !== undefined && ours ? holdReceipt(bot, incoming.queryId) : undefined;
      try {
        return (incoming.kind !== 'post-tap' || isRouted) && (await enqueue({ incoming, receipt }, insistUntil));
      } finally {
        await receipt?.close();
      }
    },
    async drained() {
      await Promise.all([...queues.values()].map(({ last }) => last));
    },
  };
}
