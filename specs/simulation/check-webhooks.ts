import assert from 'node:assert/strict';
import { Webhook } from 'standardwebhooks';
import { payloadOf } from '../../application/webhooks/request.js';
import { webhooks } from '../../projections/webhooks/webhooks.js';
import { liveUrl, type Posted } from './receivers.js';
import type { Stage } from './stage.js';
import type { WebhookUsers } from './webhooks.js';

const typeOf: Record<string, string> = {
  SubscriberJoined: 'subscriber.joined',
  ConsentWithdrawn: 'subscriber.unsubscribed',
  SubscriberUnreachable: 'subscriber.unreachable',
  ErasureFinished: 'subscriber.erased',
  RecipientFailed: 'delivery.failed',
  RecipientUnknown: 'delivery.unknown',
  BroadcastCompleted: 'broadcast.finished',
  BroadcastCancelled: 'broadcast.finished',
  EnrolmentFinished: 'sequence.finished',
};

/** A standby takes over within this time. */
const takeoverMs = 11_000;
const limitMs = 120_000;

/** What other programs must be told, worked out from the log alone. An erasure may cut an event before it is told. */
function newsIn({ events }: Stage) {
  const streams = new Set(events.map(({ stream }) => stream));
  const cut = new Set(events.filter(({ event }) => event.type.endsWith('Erased')).map(({ stream }) => stream));
  const since = events.findIndex(({ stream }) => stream === 'endpoint-live');
  return events.flatMap(({ id, stream, event, at }, place) => {
    const [, job] = /^delivery-(.*)-\d+$/.exec(stream) ?? [];
    const toPerson =
      !job || job.startsWith('step.') || streams.has(`broadcast-${job}`) || streams.has(`message-${job}`);
    const type = typeOf[event.type];
    return type && toPerson ? [{ id, type, at, mayBeCut: cut.has(stream), forLive: place > since }] : [];
  });
}

export async function checkWebhooks(stage: Stage, { known, poll }: WebhookUsers) {
  const { clock, stores, reached } = stage;
  const posted = () => stage.receivers.posted.filter(({ url }) => url === liveUrl);
  const isTaken = (id: string) => posted().some((request) => request.id === id && request.taken);
  const pending = [
    { field: 'endpointId', eq: 'live' },
    { field: 'status', eq: 'pending' },
  ];
  const isOwed = () => newsIn(stage).some(({ id, forLive, mayBeCut }) => forLive && !mayBeCut && !isTaken(id));
  const deadline = clock.elapsed() + limitMs;
  while ((isOwed() || (await stores.documents.count(webhooks, pending)) > 0) && clock.elapsed() < deadline)
    await clock.sleep(500);

  const news = newsIn(stage);
  for (const { id, body, headers } of posted()) {
    const told = news.find((each) => each.id === id);
    assert.ok(told, "a webhook's id is not its event's");
    assert.ok(told.forLive, 'an endpoint was told of what came before it');
    assert.equal(JSON.parse(body).type, told.type, 'a webhook has the wrong type');
    const signature = new Webhook(known.secret).sign(id, new Date(Number(headers['webhook-timestamp']) * 1000), body);
    assert.ok(headers['webhook-signature'].split(' ').includes(signature), "the receiver's secret does not fit");
  }
  for (const { id, at } of news.filter(({ forLive }) => forLive)) {
    const requests = posted().filter((request) => request.id === id);
    checkTimes(stage, known.meddling, at, requests);
    if (requests.some(({ answer }) => answer !== 'ok')) reached.add('webhooks: retried');
    if (requests.filter(({ answer }) => answer === 'ok' || answer === 'crash').length > 1)
      reached.add('webhooks: repeated after a fault');
  }
  assert.ok(!isOwed(), 'a webhook was lost');
  assert.equal(await stores.documents.count(webhooks, pending), 0, 'no progress: a webhook stays pending');

  for (let pages = 0; await poll(); pages++) assert.ok(pages < stage.events.length, 'no progress: the feed never ends');
  for (const { id, mayBeCut } of news)
    assert.ok(mayBeCut || known.polled.some((item) => item.id === id), 'the feed missed an event');
  for (const { id, body } of posted()) {
    const item = known.polled.find((each) => each.id === id);
    if (item) assert.equal(body, JSON.stringify(payloadOf(item)), 'a webhook differs from the feed');
  }
  const wasErased = news.some(({ mayBeCut }) => mayBeCut);
  assert.ok(wasErased || known.polled.length === news.length, 'the feed gave an event twice, or one too many');
}

/** Where no fault and no act of the administrator explains it, one event's requests keep to the schedule. */
function checkTimes(stage: Stage, meddling: { from: number; to: number }[], recordedAt: number, requests: Posted[]) {
  const troubles = [...stage.mishaps, ...stage.upsets, ...meddling];
  const isCalm = (from: number, to: number) =>
    !troubles.some(
      (trouble) => trouble.from <= to && (trouble.to === Infinity ? trouble.from : trouble.to) + takeoverMs >= from,
    );
  const firstBy = recordedAt + 3000;
  assert.ok((requests[0]?.at ?? 0) <= firstBy || !isCalm(recordedAt, firstBy), 'a webhook was held up');
  for (const [place, { at, answer, heardAt = Infinity }] of requests.entries()) {
    const nextAt = requests[place + 1]?.at ?? Infinity;
    if (!isCalm(requests[0].at, Math.min(nextAt, heardAt + 10_000))) continue;
    if (answer === 'ok') assert.ok(nextAt === Infinity || !isCalm(at, nextAt), 'a webhook was repeated needlessly');
    else if (nextAt < heardAt + (place === 0 ? 4900 : 29_900))
      assert.ok(!isCalm(at, nextAt), 'a retry did not back off');
    else if (place === 0) assert.ok(nextAt <= heardAt + 10_000, 'the first retry was late');
  }
}
