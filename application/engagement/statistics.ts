import type { Actor } from '../../domain/access/actor.js';
import { trackingOf } from '../../domain/broadcasts/broadcast.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { links } from '../../projections/content/library.js';
import type { Tally } from '../../projections/delivery/tallies.js';
import { breakdowns, hourPrefix, linkPrefix } from '../../projections/engagement/statistics.js';
import { findAll } from '../../projections/kernel/page.js';
import { getBroadcast } from '../broadcasts/queries.js';
import type { BroadcastView } from '../broadcasts/views.js';
import { channelRules } from '../content/channels.js';
import type { App } from '../runtime/app.js';
import { type PollResults, pollResultsOf } from './polls.js';

interface Statistics {
  broadcast: BroadcastView;
  /** The content's links in its order, then those of earlier versions that were clicked. */
  links: { url: string; tally: Tally }[];
  poll: PollResults | null;
  /** The hours in which something happened, oldest first. */
  timeline: { at: number; tally: Tally }[];
}

/** By the rest of their ids, which is digits or hex. */
async function talliesUnder(app: App, prefix: string): Promise<Map<string, Tally>> {
  const found = new Map<string, Tally>();
  const where = [{ field: 'id', gt: prefix, lt: `${prefix}~` }];
  for await (const rows of findAll(app.documents, breakdowns, { where, orderBy: 'id' })) {
    for (const { id, tally } of rows) found.set(id.slice(prefix.length), tally);
  }
  return found;
}

export async function getStatistics(app: App, actor: Actor, id: string): Promise<Result<Statistics>> {
  const found = await getBroadcast(app, actor, id);
  if (!found.ok) return found;
  const broadcast = found.value;
  await app.readModels.catchUpOn('reporting');
  const [clicks, hours] = await Promise.all([talliesUnder(app, linkPrefix(id)), talliesUnder(app, hourPrefix(id))]);
  const current = trackingOf(broadcast).clicks
    ? await channelRules[broadcast.channel].links(app, broadcast.content)
    : [];
  const clicked = await app.documents.getMany(links, [...clicks.keys()]);
  const urls = new Map([...current, ...clicked.values()].map((link) => [link.id, link.url]));
  return ok({
    broadcast,
    poll: await pollResultsOf(app, id, broadcast.content),
    links: [...urls].map(([link, url]) => ({ url, tally: clicks.get(link) ?? {} })),
    timeline: [...hours].map(([at, tally]) => ({ at: Number(at), tally })),
  });
}
