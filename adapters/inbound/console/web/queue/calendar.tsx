import type { VNode } from 'preact';
import { standingOf } from '../broadcasts/amendments.js';
import { get, path, withQuery } from '../lib/api.js';
import { nameOrTitle } from '../lib/labels.js';
import { useFilter } from '../lib/route.js';
import { dayMs, fromWallTime, plannedAt, showTime, todayIn, toWallTime, useZone } from '../lib/time.js';
import type { Answer, Broadcast, Page, PostOrSeries } from '../lib/types.js';
import { useLoad } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { Empty, Loaded } from '../ui/states.js';

interface Entry {
  wall: string;
  title: string;
  href: string;
  tone: string;
}

const limit = 200;

/** A calendar date is held as its midnight in UTC. */
const dateOf = (day: number): string => new Date(day).toISOString().slice(0, 10);

/** Removes repeats, since the listings overlap, and leaves out drafts and what was cancelled. */
const placed = <Found extends Broadcast | PostOrSeries>(found: Found[]): Found[] =>
  [...new Map(found.map((each) => [each.id, each])).values()].filter(
    ({ status }) => status !== 'draft' && status !== 'cancelled',
  );

function captionOf(job: Broadcast | PostOrSeries): string {
  const title = nameOrTitle(job);
  return job.status === 'scheduled' ? title : `${standingOf(job)}: ${title}`;
}

async function loadEntries(fromDay: number, toDay: number, zone: string): Promise<{ entries: Entry[]; cut: boolean }> {
  const [from, to] = [fromDay, toDay].map((day) => fromWallTime(`${dateOf(day)}T00:00`, zone));
  // What waits is asked for by itself, so that a busy past cannot crowd it out.
  const [waiting, latest, coming, posts, series] = await Promise.all([
    get<Page<Broadcast>>(withQuery('/broadcasts', { status: 'scheduled', limit })),
    get<Page<Broadcast>>(withQuery('/broadcasts', { limit })),
    get<Page<PostOrSeries>>(withQuery('/publications', { status: 'scheduled', kind: 'post', from, to, limit })),
    get<Page<PostOrSeries>>(withQuery('/publications', { kind: 'post', from, to, limit })),
    get<Page<PostOrSeries>>(withQuery('/publications', { status: 'scheduled', kind: 'series', to, limit })),
  ]);
  const repeats = await Promise.all(
    series.items.map(({ id }) =>
      get<Answer<'GET /publications/{id}/times'>>(withQuery(path`/publications/${id}/times`, { from, to })),
    ),
  );
  const entry = (job: Broadcast | PostOrSeries, at: string, href: string, tone: string): Entry => ({
    wall: toWallTime(at, zone),
    title: captionOf(job),
    href,
    tone: job.status === 'failed' || job.status === 'unknown' ? 'bad' : tone,
  });
  const postEntry = (post: PostOrSeries, at: string): Entry =>
    entry(post, at, path`#/queue/post/${post.id}`, (post.repeat ?? post.seriesId) ? 'warn' : 'good');
  const entries = [
    ...placed([...waiting.items, ...latest.items]).map((each) =>
      entry(each, each.startedAt ?? plannedAt(each, zone) ?? each.createdAt, path`#/broadcasts/${each.id}`, 'live'),
    ),
    ...placed([...coming.items, ...posts.items]).map((each) => postEntry(each, each.sendAt)),
    ...series.items.flatMap((each, place) => repeats[place]?.times.map((at) => postEntry(each, at)) ?? []),
  ];
  const shown = entries.filter(({ wall }) => wall >= dateOf(fromDay) && wall < dateOf(toDay));
  const olderLeft = Boolean(latest.nextCursor) && (latest.items.at(-1)?.createdAt ?? '') > (from ?? '');
  return {
    entries: shown.sort((a, b) => a.wall.localeCompare(b.wall)),
    cut: olderLeft || [waiting, posts, series].some(({ nextCursor }) => nextCursor) || repeats.some(({ more }) => more),
  };
}

export function Calendar(): VNode {
  const zone = useZone();
  const [page, setPage] = useFilter('page', '0');
  const shift = Number(/^-?\d{1,4}$/.exec(page) ?? 0);
  const today = Date.parse(todayIn(zone));
  const monday = today - ((new Date(today).getUTCDay() + 6) % 7) * dayMs;
  const length = 28;
  const from = monday + shift * length * dayMs;
  const days = Array.from({ length }, (_, place) => from + place * dayMs);
  const found = useLoad(String(from), () => loadEntries(from, from + length * dayMs, zone), { everyMs: 60_000 });
  const name = (day: number, options: Intl.DateTimeFormatOptions): string => showTime(day, 'UTC', options);
  return (
    <Card
      title={[from, from + (length - 1) * dayMs].map((day) => name(day, { dateStyle: 'long' })).join(' – ')}
      actions={
        <div class="row">
          <button type="button" onClick={() => setPage(String(shift - 1))}>
            {say('Раньше', 'Earlier')}
          </button>
          <button type="button" onClick={() => setPage(String(shift + 1))}>
            {say('Позже', 'Later')}
          </button>
        </div>
      }
    >
      <Loaded from={found}>
        {({ entries, cut }) => (
          <>
            {entries.length === 0 && (
              <Empty>{say('В эти недели ничего нет.', 'There is nothing in these weeks.')}</Empty>
            )}
            <div class="calendar">
              {days.slice(0, 7).map((day) => (
                <div key={`name${day}`} class="muted">
                  {name(day, { weekday: 'short' })}
                </div>
              ))}
              {days.map((day) => (
                <div key={day} class={`day ${day < today ? 'outside' : day === today ? 'today' : ''}`}>
                  <span class="short muted">{name(day, { day: 'numeric', month: 'short' })}</span>
                  <span class="long">{name(day, { weekday: 'long', day: 'numeric', month: 'long' })}</span>
                  {entries
                    .filter(({ wall }) => wall.startsWith(dateOf(day)))
                    .map(({ wall, title, href, tone }) => (
                      <a key={href + wall} class={tone} href={href} title={title}>
                        {wall.slice(11)} {title}
                      </a>
                    ))}
                </div>
              ))}
            </div>
            {cut && (
              <p class="notice warn">
                {say(
                  'Здесь поместилось не всё. Полные списки — в «Постах» и «Рассылках».',
                  'Not everything fits here. Posts and Broadcasts list it all.',
                )}
              </p>
            )}
          </>
        )}
      </Loaded>
      <div class="row">
        <span class="badge live">{say('Рассылка', 'Broadcast')}</span>
        <span class="badge good">{say('Пост', 'Post')}</span>
        <span class="badge warn">{say('Серия', 'Series')}</span>
        <small class="muted">{zone}</small>
      </div>
    </Card>
  );
}
