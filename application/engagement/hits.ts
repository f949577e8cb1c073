import { postClicks } from '../../domain/engagement/post-clicks.js';
import { emit } from '../../domain/kernel/aggregate.js';
import type { Copy } from '../content/links/copy.js';
import { asError, type Metric } from '../ports/observability.js';
import type { App } from '../runtime/app.js';
import { execute, loadLast } from '../runtime/streams.js';
import { engage, type EngagementRule } from './copies.js';

interface Visit {
  method: string;
  userAgent: string | undefined;
  /** The `Sec-Purpose` or `Purpose` header. */
  purpose: string | undefined;
}

const automation =
  /(?<!cu)bot\b|crawl|spider|scan|preview|headless|curl|wget|python|java\/|go-http|libwww|barracuda|proofpoint|mimecast|symantec|forcepoint|trendmicro|existence discovery/i;

/** Apple's privacy proxy, which loads every image unasked, says only `Mozilla/5.0`. Gmail's loads them on an open. */
export const isMachine = ({ method, userAgent = '', purpose = '' }: Visit): boolean =>
  method !== 'GET' ||
  ['', 'Mozilla/5.0'].includes(userAgent) ||
  automation.test(userAgent) ||
  /prefetch/i.test(purpose);

/** Telegram may fetch a link for its preview before it has taken the message, and may then refuse the message. */
export const isLinkPreview = (userAgent = ''): boolean => userAgent.includes('TelegramBot');

export interface HitRecorder {
  /** Never fails, and waits only briefly: the reader matters more than the count. */
  record: (copy: Copy, rule: EngagementRule) => Promise<void>;
  /** Anyone can fetch a post's link without end, so its clicks are recorded together, a second's worth at a time. */
  countOnPost: (postId: string, link: string) => void;
  /** Waits for those still being recorded. */
  drain: () => Promise<void>;
}

const lost: Metric = { name: 'vestnik_tracking_hits_lost_total', help: 'Opens and clicks that could not be recorded' };

const patienceMs = 250;
const maxPending = 1000;
const gatherMs = 1000;

export function hitRecorder(app: App): HitRecorder {
  const pending = new Set<Promise<void>>();
  const gathered = new Map<string, Record<string, number>>();

  function keep(job: string, work: Promise<unknown>, hits = (): number => 1): Promise<void> {
    const recording = work
      .then(
        () => undefined,
        (error: unknown) => {
          app.metrics.add(lost, {}, hits());
          app.logger.warn({ job, error: asError(error) }, 'an open or a click was not recorded');
        },
      )
      .finally(() => pending.delete(recording));
    pending.add(recording);
    return recording;
  }

  async function recordGathered(postId: string, clicks: Record<string, number>): Promise<void> {
    await app.clock.sleep(gatherMs);
    gathered.delete(postId);
    const clicked = { type: 'PostClicked', clicks, at: app.clock.now() } as const;
    await execute(app, postClicks, postId, () => emit(clicked), await loadLast(app, postClicks, postId));
  }

  return {
    countOnPost(postId, link) {
      const clicks = gathered.get(postId) ?? {};
      clicks[link] = (clicks[link] ?? 0) + 1;
      if (gathered.has(postId)) return;
      gathered.set(postId, clicks);
      void keep(postId, recordGathered(postId, clicks), () => Object.values(clicks).reduce((sum, each) => sum + each));
    },
    async record(copy, rule) {
      if (pending.size >= maxPending) {
        app.metrics.add(lost);
        return;
      }
      const done = new AbortController();
      void keep(copy.job, engage(app, copy, rule)).then(() => done.abort('recorded'));
      await app.clock.sleep(patienceMs, done.signal);
    },
    async drain() {
      await Promise.all(pending);
    },
  };
}
