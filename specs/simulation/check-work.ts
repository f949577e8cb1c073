import assert from 'node:assert/strict';
import { getBroadcast } from '../../application/broadcasts/queries.js';
import { getMessage } from '../../application/messages/queries.js';
import { getPost } from '../../application/posts/queries.js';
import { operator } from '../../domain/access/actor.js';
import { correctionJob, recallJob } from '../../domain/amendments/amendment.js';
import type { DeliveryEvent } from '../../domain/delivery/delivery.js';
import { isPending, type Target } from '../../domain/delivery/target.js';
import { theChat } from '../../domain/posts/post.js';
import { ledger, ledgerId } from '../../projections/delivery/ledger.js';
import { posts } from '../../projections/posts/posts.js';
import { wasInterrupted } from './check-lanes.js';
import { maxClockErrorMs } from './history.js';
import { type Arrival, type Copy, groupOf, supergroupOf } from './outside.js';
import type { Person, Standing } from './people.js';
import type { Stage } from './stage.js';
import { expiryMs, type Work } from './work.js';
import { value } from './world.js';

// The figures of docs/guarantees.md, written out so that a change to the engine's own does not move them.
export const maxStaleMs = 3000;
const maxCopies = 8;

const isSend = ({ type }: Arrival) => type.endsWith('-send');
const hasAnswer = (arrivals: Arrival[], ...answers: Arrival['answer'][]) =>
  arrivals.some(({ answer }) => answers.includes(answer));
const wasRefused = (sends: Arrival[]) =>
  hasAnswer(sends, 'gone', 'unknown-chat', 'rejected', 'unexplained', 'slow-down', 'slow-down-for-one');
const mayBeDoubted = ({ mishaps }: Stage, sends: Arrival[]) =>
  hasAnswer(sends, 'reply-lost', 'request-lost') || mishaps.length > 0;

/** Each request belongs to work that was asked for, and goes to that work's chat or to one of the people. */
export function checkNoStrays({ outside }: Stage, works: Work[], people: Person[]) {
  for (const { job, lane, address } of outside.arrivals) {
    const work = works.find(({ id }) => id === job);
    assert.equal(work?.lane, lane, 'something that nobody asked for went out');
    const chat = 'chat' in work!.step && String(groupOf(work!.step.chat));
    const known = chat ? [chat, supergroupOf(chat)] : people.map(({ addresses }) => addresses[work!.channel]);
    assert.ok(known.includes(address), 'sent to an address outside the scope');
  }
}

/** Holds what the service says of one piece of work against what the providers received. */
export async function checkWork(stage: Stage, work: Work, people: Person[], accepted: boolean) {
  const arrivals = stage.outside.arrivals.filter(({ job }) => job === work.id);
  const sends = arrivals.filter(isSend);
  if (!accepted) return assert.equal(sends.length, 0, 'something that was refused went out');

  for (const { type, leftAt, version } of arrivals) {
    const mayBe = (holds: Parameters<Work['orders']['may']>[0]) => work.orders.may(holds, leftAt - maxStaleMs, leftAt);
    if (type === 'telegram-delete')
      assert.ok(
        mayBe(({ recalled }) => recalled),
        'deleted without a recall',
      );
    if (!type.endsWith('-send') || work.step.do === 'series') continue;
    assert.ok(leftAt >= work.dueAt - maxClockErrorMs - 1, 'sent before its time');
    const expiresAt = 'expires' in work.step && work.step.expires ? work.askedAt + expiryMs : Infinity;
    const setBackMs = stage.clockSteps.reduce((sum, { at, ms }) => sum + (at >= work.askedAt ? ms : 0), 0);
    assert.ok(leftAt <= expiresAt + setBackMs + maxClockErrorMs + maxStaleMs, 'sent after it expired');
    assert.ok(
      mayBe(({ paused, cancelled }) => !paused && !cancelled),
      'sent while paused or cancelled',
    );
    assert.ok(
      mayBe((orders) => orders.version <= version),
      'sent in a version that had been corrected',
    );
  }
  if (work.step.do === 'post' || work.step.do === 'series') return checkPosts(stage, work, sends);
  return checkRecipients(stage, work, people, sends);
}

async function checkRecipients(stage: Stage, work: Work, people: Person[], sends: Arrival[]) {
  const { app, outside } = stage;
  const { id, step, channel, lane } = work;
  const rows = await app.documents.find(ledger, { where: [{ field: 'job', eq: id }], orderBy: 'order', limit: 1000 });
  const { cancelled } = work.orders.now();
  const scoped = step.do === 'broadcast' && step.audience !== 'everyone';
  const qualifies = ({ present, inside, consents }: Standing) => present && consents && (inside || !scoped);
  const cutOff = step.do === 'broadcast' ? earliestCutOff(stage, id) : work.askedAt;

  if (step.do === 'broadcast') {
    const { status, stats } = value(await getBroadcast(app, operator, id));
    const count = (wanted: string) => rows.filter((row) => row.status === wanted).length;
    assert.equal(status, cancelled && status !== 'done' ? 'cancelled' : 'done', 'a broadcast did not end');
    assert.equal(stats.total, stats.sent + stats.failed + stats.skipped + stats.unknown, 'the counts do not add up');
    const told = [stats.sent, stats.failed, stats.unknown, stats.pending, cancelled ? count('skipped') : stats.skipped];
    assert.deepEqual(
      told,
      ['sent', 'failed', 'unknown', 'pending', 'skipped'].map(count),
      'the counts are not the ledger',
    );
  } else {
    assert.notEqual(value(await getMessage(app, operator, id)).status, 'pending', 'a message did not end');
  }

  for (const person of people) {
    const address = person.addresses[channel];
    const theirs = sends.filter((send) => send.address === address);
    const target = await endOf(stage, work, rows.find((row) => row.target.id === person.id)?.target);
    const meant = (work.to ?? person) === person && (channel === 'email' || person.bots.includes(work.sender));
    for (const { leftAt } of theirs) {
      const allowed = meant && person.standing.may(qualifies, leftAt - maxStaleMs, leftAt);
      assert.ok(allowed, 'sent outside the scope or against consent');
    }
    const gone = hasAnswer(
      // A block is of one bot, while a dead mailbox is dead for every relay.
      outside.arrivals.filter(
        (arrival) => arrival.address === address && (channel === 'email' || arrival.lane === lane),
      ),
      'gone',
      'unknown-chat',
    );
    const owedFrom = (from: number) =>
      meant && !cancelled && !gone && person.standing.surely(qualifies, from, Infinity);
    if (!target) {
      assert.equal(theirs.length, 0, 'sent without a ledger row');
      assert.ok(!owedFrom(cutOff), 'someone eligible was left out');
      continue;
    }
    const copies = outside.copies.filter((copy) => copy.job === id && copy.address === address);
    // `checkLimits` judges those whom the cap left out.
    if (target.state === 'skipped' && !target.resolution && target.reason?.code !== 'frequency-cap')
      assert.ok(!owedFrom(work.askedAt), 'someone eligible was skipped');
    checkTarget(stage, work, target, theirs, copies);
    await checkAmended(stage, work, id, target, copies);
  }
}

/** An erased message's ledger stays as the erasure found it, and the message itself tells how it ended. */
async function endOf({ app }: Stage, { id, step }: Work, target: Target | undefined) {
  if (step.do !== 'message' || !target || !isPending(target.state)) return target;
  const { erased, status, reason } = value(await getMessage(app, operator, id));
  const mayHaveIt = status === 'unknown' || undefined;
  return erased
    ? ({ ...target, state: mayHaveIt ? 'unknown' : 'skipped', reason: reason ?? { code: status }, mayHaveIt } as Target)
    : target;
}

/** The cut-off comes after everyone found in the first pass has been tried. */
function earliestCutOff({ events }: Stage, job: string) {
  const tried = new Set<string>();
  let earliest = -Infinity;
  for (const { stream, event, at } of events) {
    if (stream === `broadcast-${job}` && event.type === 'BroadcastStarted') earliest = at;
    if (!stream.startsWith(`delivery-${job}-`)) continue;
    const told = event as DeliveryEvent;
    if (told.type === 'TargetsPlanned' && (told.cursor?.includes('cutOffAt') ?? true)) break;
    if (told.type !== 'AttemptsStarted' || told.targets.every((target) => tried.has(target))) continue;
    for (const target of told.targets) tried.add(target);
    earliest = at;
  }
  return earliest;
}

type Repeating = Pick<Work, 'resends'> & { step: Pick<Work['step'], 'onUnknown'> };

function checkRepeats(stage: Stage, work: Repeating, sends: Arrival[], flagged: boolean) {
  const received = sends.filter((send) => send.received);
  assert.ok(received.length <= 1 || flagged, 'a silent repeat');
  const hold = work.step.onUnknown === 'hold';
  assert.ok(
    received.length <= (hold ? 1 : maxCopies) * (1 + work.resends),
    hold ? 'hold repeated' : 'too many repeats',
  );
  const certain = received.filter((send) => send.answer === 'delivered' && !wasInterrupted(stage, send));
  assert.ok(
    received.every(({ leftAt }) => certain.every((send) => leftAt <= send.leftAt)),
    'a needless repeat',
  );
}

export function checkTarget(stage: Stage, work: Repeating, target: Target, sends: Arrival[], copies: Copy[]) {
  const { state, resolution, messageIds = [], reason, mayHaveIt } = target;
  checkRepeats(stage, work, sends, target.possibleDuplicate === true);
  assert.ok(state !== 'waiting' && state !== 'sending', 'someone is pending for ever');
  if (state === 'sent') {
    assert.ok(resolution === 'sent' || copies.some(({ id }) => messageIds.includes(id)), 'sent, and not received');
    return;
  }
  assert.ok(reason, 'not sent, for no stated reason');
  assert.ok(copies.length === 0 || mayHaveIt, 'received, and the ledger denies it');
  if (state === 'skipped' && resolution !== 'discard') assert.equal(copies.length, 0, 'skipped, and received');
  if (state === 'failed') {
    assert.ok(wasRefused(sends), 'failed, and never refused');
  }
  if (state === 'unknown') {
    assert.ok(mayBeDoubted(stage, sends), 'unknown without a doubt');
  }
}

/** The copy whose id is known is recalled or corrected, or the amendment's ledger says why not. */
async function checkAmended({ app, outside }: Stage, work: Work, job: string, target: Target, copies: Copy[]) {
  const { recalled, version } = work.orders.now();
  const copy = copies.find(({ id }) => target.messageIds?.includes(id));
  if (!copy || (recalled ? copy.deleted : copy.version >= version)) return;
  const amendment = recalled ? recallJob(job) : correctionJob(job, version);
  const row = await app.documents.get(ledger, ledgerId(amendment, target.id));
  const excused = (row?.status === 'failed' || row?.status === 'unknown') && row.target.reason;
  const overtaken = outside.arrivals.some(
    ({ type, address, stalled }) => stalled && type === 'telegram-edit' && address === copy.address,
  );
  assert.ok(excused || (overtaken && !recalled), `a copy was not ${recalled ? 'recalled' : 'corrected'}`);
}

async function checkPosts(stage: Stage, work: Work, sends: Arrival[]) {
  const { app, outside } = stage;
  const { id, step } = work;
  const copies = outside.copies.filter(({ job }) => job === id);
  const where = [step.do === 'series' ? { field: 'seriesId', eq: id } : { field: 'id', eq: id }];
  const rows = await app.documents.find(posts, { where, orderBy: 'timeKey', limit: 100 });
  let explained = 0;

  for (const { id: postId, target } of rows) {
    const post = value(await getPost(app, operator, postId));
    assert.ok(post.kind === 'post');
    const { status, reason, messageIds, possibleDuplicate } = post;
    assert.ok(status !== 'scheduled' && status !== 'publishing', 'a post did not end');
    assert.notEqual(post.pinning?.status, 'pending', 'a pin did not end');
    assert.ok(
      messageIds.every((known) => copies.some((copy) => copy.id === known)),
      'published, and not received',
    );
    assert.ok(status === 'published' || reason || status === 'cancelled', 'not published, for no stated reason');
    const resolved = (status === 'published' && messageIds.length === 0) || reason?.code === 'resolved-by-discarding';
    const doubted = status === 'unknown' || resolved || post.earlierDoubts > 0;
    explained += possibleDuplicate ? Infinity : doubted || status === 'published' ? 1 : 0;
    if (status === 'published') assert.ok(messageIds.length > 0 || work.vouched, 'published, and not received');
    if (status === 'unknown') assert.ok(mayBeDoubted(stage, sends), 'unknown without a doubt');
    if (status === 'failed') {
      const expired = step.do === 'post' && step.expires;
      const overtaken = step.do === 'series' && post.reason?.code === 'previous-occurrence-pending';
      const excused = expired || overtaken || doubted || wasRefused(sends) || hasAnswer(sends, 'content-refused');
      assert.ok(excused, `failed, and never refused: ${JSON.stringify(reason)}`);
    }
    if (step.do === 'series') continue;
    const wasCancelled = work.orders.may(({ cancelled }) => cancelled, -Infinity, Infinity);
    if (status === 'cancelled' && !reason) assert.ok(wasCancelled, 'cancelled by nobody');
    checkRepeats(stage, work, sends, possibleDuplicate);
    await checkAmended(stage, work, post.job, { ...target, id: theChat, messageIds }, copies);
  }
  assert.ok(copies.length <= explained, 'a post is out that the service does not own to');
  if (step.do === 'post') assert.equal(rows.length, 1, 'a post was lost');
  if (step.do === 'series') checkSeries(stage, work, new Set(rows.map(({ post }) => post.sendAt)).size, copies);
}

function checkSeries({ events }: Stage, { id, step, orders }: Work, occurrences: number, copies: Copy[]) {
  const due = events.filter(({ stream, event }) => stream === `series-${id}` && event.type === 'OccurrenceDue');
  assert.equal(occurrences, due.length, 'an occurrence was lost or made twice');
  for (const { at } of due) {
    const running = orders.may(({ paused, cancelled }) => !paused && !cancelled, at, at);
    assert.ok(running, 'a series went on while paused or cancelled');
  }
  const hold = step.onUnknown === 'hold';
  assert.ok(copies.length <= occurrences * (hold ? 1 : maxCopies), hold ? 'hold repeated' : 'too many repeats');
}
