import { type Actor, botOf, personIdOf } from '../../domain/access/actor.js';
import { may } from '../../domain/access/may.js';
import type { Amended } from '../../domain/amendments/amendment.js';
import type { TelegramContent } from '../../domain/content/telegram-content.js';
import { emit } from '../../domain/kernel/aggregate.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { sentBy } from '../../domain/kernel/sender.js';
import { postDelivery } from '../../domain/posts/post-delivery.js';
import * as rules from '../../domain/posts/post-rules.js';
import { type Creation, post, type PostSpec } from '../../domain/posts/post.js';
import type { Repeat } from '../../domain/posts/schedule.js';
import { change as changeSeries, firstTime, series, type SeriesChanges } from '../../domain/posts/series.js';
import { noteAct } from '../access/acts.js';
import { leftCopies, resumeIfFailed } from '../amendments/report.js';
import { acceptUploads } from '../content/telegram/accept-uploads.js';
import { needsPublicUrl } from '../content/unset-settings.js';
import { ifSuspended } from '../people/suspension.js';
import type { App } from '../runtime/app.js';
import { unknownSender } from '../runtime/senders.js';
import { executeUnlessMade, load } from '../runtime/streams.js';
import { ifStale, type Seen } from '../runtime/versions.js';
import { visible } from './access.js';
import { calendar, checkRepeat } from './calendar.js';
import { findChat, queueOf } from './chats.js';
import { decide, type PostRule } from './post-stream.js';
import { endSeries, loadSeries, seriesCommand } from './series.js';
import { postVersion } from './version.js';
import { type PostOrSeriesView, postView, type PostView, seriesView } from './views.js';

export type PostRequest = Pick<PostSpec, 'chatId' | 'content'> &
  Partial<PostSpec> & {
    /** Null or absent means now. */
    sendAt?: number | null;
    repeat?: Repeat;
    /** Who hears of failures. A person's post is always their own. */
    authorId?: string | null;
  };

/** A `sendAt` of null means now. */
type PostOrSeriesChanges = Omit<SeriesChanges, 'sendAt'> & { sendAt?: number | null };

type Answer<View = PostOrSeriesView> = Promise<Result<View>>;

/**
 * Accepts a post, or with `repeat` a series. The caller supplies the id, and a repeat with the same id creates nothing
 * more. Telegram is asked only about a person's right, never for the operator.
 */
export async function createPost(app: App, actor: Actor, id: string, request: PostRequest): Answer {
  if (request.repeat) return startSeries(app, actor, id, request, request.repeat);
  const created = await executeUnlessMade(app, post, id, async (absent) => {
    const creation = await creationOf(app, actor, request);
    return creation.ok ? rules.create(absent, id, creation.value) : creation;
  });
  if (!created.ok) return created;
  const { state, events } = created.value;
  return state && events.length > 0
    ? ok(await postView(app, id, state, postDelivery.initial.target))
    : postCommand(app, actor, id, () => emit());
}

async function startSeries(app: App, actor: Actor, id: string, request: PostRequest, repeat: Repeat): Answer {
  const started = await executeUnlessMade(app, series, id, async () => {
    const wanted = await creationOf(app, actor, request);
    if (!wanted.ok) return wanted;
    const checked = checkRepeat(repeat);
    if (!checked.ok) return checked;
    const { seriesId, ...creation } = wanted.value;
    const { sendAt, spec } = creation;
    const first = firstTime(calendar({ repeat, sendAt, expiresAt: spec.expiresAt }), sendAt - 1);
    return first.ok ? emit({ type: 'SeriesStarted' as const, ...creation, repeat, nextAt: first.value }) : first;
  });
  if (!started.ok) return started;
  const { state, events } = started.value;
  return state && events.length > 0 ? ok(seriesView(id, state)) : seriesCommand(app, actor, id, () => emit());
}

const cannotTrack = ({ publicUrl }: App, { tracking }: Pick<PostSpec, 'tracking'>): Refused | undefined =>
  tracking && !publicUrl ? needsPublicUrl('tracking') : undefined;

async function creationOf(app: App, actor: Actor, request: PostRequest): Promise<Result<Creation>> {
  const at = app.clock.now();
  const { content, silent = false, pin = false, linkPreview = true, topicId = null } = request;
  const { onUnknown = 'hold', expiresAt = null } = request;
  const sendAt = request.sendAt ?? at;
  const sender = botOf(actor) ?? request.sender;
  const vetted =
    unknownSender(app, 'telegram', sender) ??
    (await ifSuspended(app, actor)) ??
    cannotTrack(app, request) ??
    rules.vet({ content, sendAt, expiresAt }, { sendAt, expiresAt }, at);
  if (!vetted.ok) return vetted;
  const uploads = await acceptUploads(app, content);
  if (!uploads.ok) return uploads;
  // A person's right is to one chat, whoever has its @username later.
  const chat = may(actor, "post without Telegram's word")
    ? ok({ id: request.chatId })
    : await findChat(app, actor, request.chatId);
  if (!chat.ok) return chat;
  return ok({
    spec: {
      chatId: chat.value.id,
      content,
      silent,
      pin,
      linkPreview,
      ...(request.tracking && { tracking: true }),
      topicId,
      onUnknown,
      expiresAt,
      ...sentBy(sender),
    },
    sendAt,
    authorId: personIdOf(actor) ?? request.authorId ?? null,
    queue: await queueOf(app, chat.value.id),
    seriesId: null,
    at,
  });
}

const isSeries = async (app: App, id: string): Promise<boolean> => (await loadSeries(app, id)).state !== undefined;

async function postCommand(app: App, actor: Actor, id: string, rule: PostRule): Answer<PostView> {
  const { state } = await load(app, post, id);
  const allowed = await visible(app, actor, state ?? (await loadSeries(app, id)).state);
  if (!allowed.ok) return allowed;
  if (!state) return refuse('conflict', 'publication-is-series', 'This is a series; name one of its occurrences');
  const decided = await decide(app, id, rule);
  return decided.ok ? ok(await postView(app, id, decided.value.state, decided.value.seen.target)) : decided;
}

/** A post changes until sending begins, and again once it has failed. A series changes for its later occurrences. */
export async function changePost(
  app: App,
  actor: Actor,
  id: string,
  given: PostOrSeriesChanges,
  version?: Seen,
): Answer {
  const uploads =
    (await ifSuspended(app, actor)) ?? cannotTrack(app, given) ?? (await acceptUploads(app, given.content ?? {}));
  if (!uploads.ok) return uploads;
  const changes = { ...given, sendAt: given.sendAt === null ? app.clock.now() : given.sendAt };
  if (!changes.repeat && !(await isSeries(app, id))) {
    return postCommand(
      app,
      actor,
      id,
      (state, seen) => ifStale(version, postVersion(state)) ?? rules.change(state, seen, changes),
    );
  }
  const checked = changes.repeat ? checkRepeat(changes.repeat) : ok(null);
  return checked.ok
    ? seriesCommand(
        app,
        actor,
        id,
        (state, at) => ifStale(version, postVersion(state)) ?? changeSeries(state, changes, calendar, at),
      )
    : checked;
}

/** Cancels a post, or ends a series. */
export const cancelPost = async (app: App, actor: Actor, id: string): Answer =>
  (await isSeries(app, id)) ? endSeries(app, actor, id) : postCommand(app, actor, id, rules.cancel);

export const retryPost = async (app: App, actor: Actor, id: string): Answer<PostView> =>
  (await ifSuspended(app, actor)) ?? postCommand(app, actor, id, (state, seen) => rules.retry(state, seen, id));

/** Give the post's `round` as it was when the question was asked, so that a stale button settles nothing. */
export async function resolvePost(
  app: App,
  actor: Actor,
  id: string,
  outcome: rules.Outcome,
  round?: number,
): Answer<PostView> {
  const found = { inDoubt: false };
  const resolved = await postCommand(app, actor, id, (state, seen) => {
    found.inDoubt = state.status === 'unknown' && (round ?? state.round) === state.round;
    return rules.resolve(state, seen, id, outcome, round);
  });
  // The audit trail shows the other two outcomes as a retry and a cancellation.
  if (resolved.ok && found.inDoubt && outcome === 'published') await noteAct(app, 'publication.resolved', id);
  return resolved;
}

/** Stops the post if it is unsent, and deletes it if it was sent. */
export async function recallPost(app: App, actor: Actor, id: string): Answer<PostView> {
  const recalled = await postCommand(app, actor, id, rules.recall);
  return recalled.ok ? withResumed(app, actor, recalled.value, { recalled: true }) : recalled;
}

/** Edits the post if it was sent; otherwise the new version goes out. Omitted parts are kept. */
export async function correctPost(
  app: App,
  actor: Actor,
  id: string,
  correction: TelegramContent,
  version?: Seen,
): Answer<PostView> {
  const before = (await ifSuspended(app, actor)) ?? (await postCommand(app, actor, id, () => emit()));
  if (!before.ok) return before;
  const copyLeft = leftCopies(before.value.recall);
  const corrected = await postCommand(
    app,
    actor,
    id,
    (state, seen) => ifStale(version, postVersion(state)) ?? rules.correct(state, seen, correction, copyLeft),
  );
  if (!corrected.ok) return corrected;
  return withResumed(app, actor, corrected.value, { correctedTo: corrected.value.correctedTo });
}

async function withResumed(app: App, actor: Actor, view: PostView, asked: Amended): Answer<PostView> {
  return (await resumeIfFailed(app, view.job, asked)) ? postCommand(app, actor, view.id, () => emit()) : ok(view);
}
