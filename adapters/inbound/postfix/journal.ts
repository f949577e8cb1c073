import type { App } from '../../../application/runtime/app.js';
import { LeaseLost } from '../../../application/runtime/lease.js';
import { type Place, startOfFile } from './blocks.js';
import type { Binding, Bindings } from './joiner.js';
import { detached } from './queue.js';

// The place and the bindings are working state, and stay out of the event log. One entry, the head, holds the place,
// the latest changes and the names of pages of earlier ones: writing it commits them all.

type Change = [key: string, binding: Binding | null];

interface Head {
  place: Place;
  instances: string[];
  pages: string[];
  recent: Change[];
}

interface Journal {
  bindings: Bindings;
  /** As it was stored. */
  place: Place;
  /** `place` is where the bindings now stand. */
  save: (place: Place) => Promise<void>;
}

export const defaultLimits = { bindings: 500_000, pageSize: 1000 };

const headKey = 'postfix-log';
const dayMs = 86_400_000;
/** Well past Postfix's five days of retries, so that it also covers our own downtime. */
const bindingMs = 30 * dayMs;

export async function openJournal(
  { workingState, clock, random, logger }: App,
  limits = defaultLimits,
): Promise<Journal> {
  const stored = await workingState.get(headKey);
  let version = stored?.version;
  const fresh: Head = { place: startOfFile(clock.now()), instances: [], pages: [], recent: [] };
  const { place, ...head } = (stored?.value as Head | undefined) ?? fresh;
  let { pages } = head;
  const instances = new Set(head.instances);
  const mails = new Map<string, Binding>();
  const replay = (changes: Change[]): void => {
    for (const [key, binding] of changes) {
      if (binding && binding.boundAt > clock.now() - bindingMs) mails.set(key, binding);
      else mails.delete(key);
    }
  };
  for (const page of pages) replay(((await workingState.get(page))?.value ?? []) as Change[]);
  // Whether each changed key is in a page. Most mails come and go between two pages, and are never written to one.
  const changed = new Map(head.recent.map(([key]) => [key, mails.has(key)]));
  replay(head.recent);

  function set(key: string, binding: Binding | undefined): void {
    const held = mails.has(key);
    if (!held && !binding) return;
    const kept = held && changed.has(key) ? key : detached(key);
    if (!changed.has(key)) changed.set(kept, held);
    if (binding) mails.set(kept, binding);
    else mails.delete(key);
    if (!binding && !changed.get(key)) changed.delete(key);
    if (mails.size > limits.bindings) forgetOldest();
  }

  function forgetOldest(): void {
    const keys = [...mails.keys()].slice(0, Math.ceil(limits.bindings / 100));
    for (const key of keys) set(key, undefined);
    logger.warn(
      { forgotten: keys.length },
      "too many mails in Postfix's queue; the log will not show the oldest bounce",
    );
  }

  async function writePages(changes: Change[]): Promise<string[]> {
    const written = [];
    for (let start = 0; start < changes.length; start += limits.pageSize) {
      const page = `${headKey}/${random.uuid()}`;
      await workingState.put(page, changes.slice(start, start + limits.pageSize), undefined, bindingMs);
      written.push(page);
    }
    return written;
  }

  async function save(place: Place): Promise<void> {
    const changes = [...changed.keys()].map((key): Change => [key, mails.get(key) ?? null]);
    const spent = pages.length > 3 * Math.floor(mails.size / limits.pageSize) + 3 ? pages : [];
    if (spent.length > 0) {
      for (const [key, { boundAt }] of mails) if (boundAt <= clock.now() - bindingMs) mails.delete(key);
      pages = await writePages([...mails]);
      changed.clear();
    } else if (changes.length >= limits.pageSize) {
      pages = [...pages, ...(await writePages(changes))];
      changed.clear();
    }
    const next: Head = { place, instances: [...instances], pages, recent: changed.size > 0 ? changes : [] };
    version = await workingState.put(headKey, next, version, 365 * dayMs);
    if (version === undefined) throw new LeaseLost('Another process has moved on in the Postfix log');
    for (const page of spent) await workingState.delete(page);
  }

  // From now on, a file that is rotated away while we are down is one that we have missed.
  if (!stored) await save(place);
  return { bindings: { mails, instances, set }, place, save };
}
