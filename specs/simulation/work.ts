import assert from 'node:assert/strict';
import { correctBroadcast, recallBroadcast } from '../../application/broadcasts/amend.js';
import * as broadcasts from '../../application/broadcasts/commands.js';
import { resolveRecipient, retryFailedRecipients } from '../../application/broadcasts/recipients.js';
import * as messages from '../../application/messages/commands.js';
import * as posts from '../../application/posts/commands.js';
import { pauseSeries, resumeSeries } from '../../application/posts/series.js';
import type { App } from '../../application/runtime/app.js';
import { operator } from '../../domain/access/actor.js';
import type { ChannelName } from '../../domain/kernel/channel.js';
import type { Result } from '../../domain/kernel/result.js';
import { laneOf } from '../../domain/kernel/sender.js';
import { ledger } from '../../projections/delivery/ledger.js';
import type { Cluster } from './cluster.js';
import { isByLeader, isLocal, type StepOf } from './history.js';
import { sendAtLocal } from './limits.js';
import { groupOf, type LaneId, textOf } from './outside.js';
import type { Person } from './people.js';
import { senderOf } from './senders.js';
import type { Stage } from './stage.js';
import { timeline, type Timeline } from './timeline.js';

type Command = StepOf<'command'>['command'];
type Request = (app: App) => Promise<Result<unknown>>;

export interface Orders {
  paused: boolean;
  cancelled: boolean;
  recalled: boolean;
  version: number;
}

/** Something that the operator asked to have sent. */
export interface Work {
  id: string;
  step: StepOf<'broadcast' | 'message' | 'post' | 'series'>;
  channel: ChannelName;
  sender: string;
  lane: LaneId;
  /** A single message's recipient. */
  to?: Person;
  askedAt: number;
  /** As `clock.elapsed()`; -Infinity for "at once". */
  dueAt: number;
  orders: Timeline<Orders>;
  /** How often the operator may have asked for a recipient in doubt to be sent it again. */
  resends: number;
  /** The operator may have resolved a doubt as sent. */
  vouched: boolean;
}

export const leader = { kind: 'person', id: 'lead', admin: false } as const;
export const expiryMs = 2500;
const album = [1, 2].map((number) => ({ type: 'photo' as const, fileId: `photo${number}` }));
const audiences = { leader: { leaderId: 'lead' }, lists: { lists: ['a', 'b'] }, everyone: { everyone: true } } as const;

export function newWork({ clock }: Stage, id: string, step: Work['step'], people: Person[]): Work {
  const { channel, name: sender } = senderOf(step);
  const delayMs = 'delayMs' in step ? step.delayMs : 0;
  return {
    id,
    step,
    channel,
    sender,
    lane: laneOf(channel, sender),
    to: step.do === 'message' ? people[step.which % people.length] : undefined,
    askedAt: clock.elapsed(),
    dueAt: delayMs > 0 ? clock.elapsed() + delayMs : -Infinity,
    orders: timeline<Orders>(clock, { paused: false, cancelled: false, recalled: false, version: 1 }),
    resends: 0,
    vouched: false,
  };
}

/** What the log holds of this work, in its own stream and in those of its deliveries. */
export function eventsOf({ events }: Stage, { id }: Work) {
  const own = new RegExp(`[-.]${id}(\\D|$)`);
  return events.filter(({ stream }) => own.test(stream));
}

/** Whether it waits for a time that the history will not live to see: a far one, or one that the clock went back from. */
export function isFarOff(stage: Stage, work: Work) {
  const told = eventsOf(stage, work).map(({ event }) => event.type);
  const retried = told.lastIndexOf('PublicationRetried');
  if (told.lastIndexOf('AttemptsStarted') > retried || (work.dueAt === -Infinity && retried < 0)) return false;
  const setBackMs = stage.clockSteps.reduce((sum, { at, ms }) => sum + (at >= work.askedAt ? ms : 0), 0);
  return Math.max(work.dueAt, work.askedAt) + setBackMs > stage.clock.elapsed() + 30_000;
}

function creation({ id, step, channel, sender, to }: Work, now: number): Request {
  const text = textOf(id, 1);
  const content = channel === 'email' ? { subject: text, text } : { text };
  const { onUnknown } = step;
  if (step.do === 'series') {
    // Begun in the past, so that one occurrence is due now and the next in two seconds.
    const timing = { sendAt: now - 58_000 - step.missed * 60_000, repeat: { everyMinutes: 1 } };
    return (app) =>
      posts.createPost(app, operator, id, { sender, chatId: groupOf(step.chat), content, onUnknown, ...timing });
  }
  const common = { sender, content, onUnknown, sendAt: step.delayMs > 0 ? now + step.delayMs : null };
  if (step.do === 'post') {
    const expiresAt = step.expires ? now + expiryMs : null;
    const request = { ...common, chatId: groupOf(step.chat), pin: step.pin, expiresAt };
    return (app) => posts.createPost(app, operator, id, request);
  }
  if (step.do === 'message') {
    const request = { ...common, channel, subscriberId: to!.id, category: 'marketing' };
    return (app) => messages.sendMessage(app, operator, id, request as messages.MessageRequest);
  }
  const extra =
    channel === 'telegram' &&
    { none: {}, paid: { paid: true }, album: { content: { text, media: album } } }[step.extra];
  const request = {
    ...common,
    ...extra,
    ...(isLocal(step) && { sendAtLocal }),
    channel,
    priority: step.priority,
    audience: audiences[step.audience],
  };
  const author = isByLeader(step) ? leader : operator;
  return (app) => broadcasts.createBroadcast(app, author, id, request as broadcasts.BroadcastRequest);
}

/** False when it was refused, as a message to someone who has been erased is. */
export async function create({ clock, reached, faults }: Stage, { ask }: Cluster, work: Work) {
  const answer = await ask(creation(work, clock.now()));
  const excusable = ['subscriber-not-found', 'expires-too-early', 'leader-suspended'];
  const { to, sender, askedAt } = work;
  const hasStarted = to?.bots.includes(sender) && to.standing.surely(({ present }) => present, askedAt, askedAt);
  if (!hasStarted) excusable.push('bot-not-started');
  assert.ok(answer.ok || excusable.includes(answer.refusal.code), answer.ok ? '' : answer.refusal.message);
  if (answer.ok)
    reached.add(`action: ${work.step.do === 'broadcast' && work.channel === 'email' ? 'campaign' : work.step.do}`);
  if (answer.ok && work.sender !== 'default') reached.add('action: by a further sender');
  if (answer.ok) return true;
  // A refusal cannot call back an earlier try that is still on its way. What that one makes must keep every promise.
  const earlier = [...faults.onTheirWay].filter(({ stream }) => stream.endsWith(`-${work.id}`));
  return (await Promise.all(earlier.map(({ landing }) => landing))).some(({ conflict }) => !conflict);
}

async function requestsOn(
  { app: onlooker }: Stage,
  work: Work,
  version: number,
): Promise<Partial<Record<Command, Request>>> {
  const { id } = work;
  const content = { text: textOf(id, version) };
  const on =
    <Rest extends unknown[]>(
      useCase: (app: App, actor: typeof operator, id: string, ...rest: Rest) => ReturnType<Request>,
      ...rest: Rest
    ): Request =>
    (app) =>
      useCase(app, operator, id, ...rest);
  switch (work.step.do) {
    case 'broadcast': {
      const where = [
        { field: 'job', eq: id },
        { field: 'status', eq: 'unknown' },
      ];
      const [doubted] = await onlooker.documents.find(ledger, { where, orderBy: 'order', limit: 1 });
      return {
        pause: on(broadcasts.pauseBroadcast),
        resume: on(broadcasts.resumeBroadcast),
        cancel: on(broadcasts.cancelBroadcast),
        reprioritise: on(broadcasts.changeBroadcast, { priority: version + Math.floor(work.askedAt % 3) }),
        recall: on(recallBroadcast),
        correct: on(correctBroadcast, content),
        retry: on(retryFailedRecipients),
        'resolve-sent': doubted && on(resolveRecipient, doubted.target.id, 'sent'),
        'resolve-resend': doubted && on(resolveRecipient, doubted.target.id, 'resend'),
        'resolve-discard': doubted && on(resolveRecipient, doubted.target.id, 'discard'),
      };
    }
    case 'message':
      return {
        cancel: on(messages.cancelMessage),
        retry: on(messages.retryMessage),
        'resolve-sent': on(messages.resolveMessage, 'sent'),
        'resolve-resend': on(messages.resolveMessage, 'resend'),
        'resolve-discard': on(messages.resolveMessage, 'discard'),
      };
    case 'post':
      return {
        cancel: on(posts.cancelPost),
        recall: on(posts.recallPost),
        correct: on(posts.correctPost, content),
        retry: on(posts.retryPost),
        'resolve-sent': on(posts.resolvePost, 'published'),
        'resolve-resend': on(posts.resolvePost, 'resend'),
        'resolve-discard': on(posts.resolvePost, 'discard'),
      };
    case 'series':
      return { pause: on(pauseSeries), resume: on(resumeSeries), cancel: on(posts.cancelPost) };
  }
}

export async function command(stage: Stage, { ask }: Cluster, work: Work, name: Command) {
  const version = work.orders.now().version + 1;
  const request = (await requestsOn(stage, work, version))[name];
  if (!request) return;
  const changes: Partial<Record<Command, Partial<Orders>>> = {
    pause: { paused: true },
    resume: { paused: false },
    cancel: { cancelled: true },
    recall: { cancelled: true, recalled: true },
    correct: { version },
    // A post that is cancelled while in doubt is `unknown`, and the operator may still have it sent again.
    'resolve-resend': work.step.do === 'post' ? { cancelled: work.orders.now().recalled } : {},
  };
  await work.orders.change(changes[name] ?? {}, async () => {
    const { ok } = await ask((app) => {
      if (name === 'resolve-resend') work.resends++;
      if (name === 'resolve-sent') work.vouched = true;
      return request(app);
    });
    if (ok) stage.reached.add(`action: ${name}`);
    // The repeat of a resume that took effect is refused if the work has ended meanwhile.
    return { ok: ok || name === 'resume' };
  });
}
