import { saveSubscriber } from '../../application/people/commands.js';
import { addEndpoint, changeEndpoint, rotateSecret } from '../../application/webhooks/commands.js';
import { readFeed } from '../../application/webhooks/feed.js';
import { replayUndelivered } from '../../application/webhooks/replay.js';
import { operator } from '../../domain/access/actor.js';
import { type FeedEvent, feedEventTypes } from '../../domain/webhooks/feed-event.js';
import type { Cluster } from './cluster.js';
import { deadUrl, liveUrl } from './receivers.js';
import type { Stage } from './stage.js';
import { value } from './world.js';

/** The administrator and the CRM, who act beside whatever else the history does. */
export function webhookUsers({ clock, history, reached }: Stage, { ask }: Cluster) {
  const known = {
    /** The live endpoint's first, which a rotation's overlap keeps good for longer than a history. */
    secret: '',
    /** Times in which a webhook may go early, again or not at all, because the administrator said so. */
    meddling: [] as { from: number; to: number }[],
    polled: [] as FeedEvent[],
  };
  let cursor: string | undefined;

  async function add(id: string, url: string) {
    const spec = { url, events: [...feedEventTypes], active: true };
    return value(await ask((app) => addEndpoint(app, operator, id, spec))).secret;
  }

  async function poll() {
    const page = value(await ask((app) => readFeed(app, operator, { limit: 2, cursor })));
    known.polled.push(...page.items);
    cursor = page.nextCursor;
    return page.hasMore;
  }

  async function meddle(act: () => Promise<unknown>) {
    const span = { from: clock.elapsed(), to: Infinity };
    known.meddling.push(span);
    await act();
    span.to = clock.elapsed();
  }

  const turn = (active: boolean) => ask((app) => changeEndpoint(app, operator, 'live', { active })).then(value);
  const join = (id: string) => ask((app) => saveSubscriber(app, operator, { id })).then(value);
  const acts = {
    event: (place: number) => join(`w-${place}`),
    poll,
    rotate: (place: number) =>
      ask((app) => rotateSecret(app, operator, 'live', { seed: `seed-${place}`, overlapMs: 3_600_000 })).then(value),
    replay: () => meddle(() => ask((app) => replayUndelivered(app, operator, 'live')).then(value)),
    pause: (place: number) =>
      meddle(async () => {
        await turn(false);
        await join(`w-${place}`);
        await clock.sleep(1000);
        await turn(true);
      }),
  };

  async function play() {
    const { dead, acts: script } = history.webhooks!;
    if (dead) {
      await add('dead', deadUrl);
      await join('w-early');
      reached.add('webhooks: a dead endpoint');
    }
    known.secret = await add('live', liveUrl);
    await join('w-first');
    for (const [place, [afterMs, act]] of script.entries()) {
      await clock.sleep(afterMs);
      await acts[act](place);
      reached.add(`webhooks: ${act}`);
    }
  }

  return { known, play, poll };
}

export type WebhookUsers = ReturnType<typeof webhookUsers>;
