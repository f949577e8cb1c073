import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import {
  type EventLog,
  logStart,
  type NewEvent,
  noStream,
  type RecordedEvent,
} from '../../../application/ports/event-log.js';
import { until } from '../../support/until.js';

export interface EventLogUnderTest {
  log: EventLog;
  /** A second client on the same store. */
  another(): Promise<EventLog>;
  /** Closes every client, those of `another` too. */
  dispose(): Promise<void>;
}

export const newEvent = (data: object = {}): NewEvent => ({ id: randomUUID(), event: { type: 'Noted', ...data } });
export const newEvents = (count: number) => Array.from({ length: count }, (_, n) => newEvent({ n }));
const newStream = () => `contract-${randomUUID()}`;
const ids = (events: readonly NewEvent[]) => events.map(({ id }) => id);
const revisions = (events: readonly RecordedEvent[]) => events.map(({ revision }) => revision);

/** The store may be shared and need not be empty: every rule looks only at streams of its own. */
export function eventLogContract(name: string, open: () => Promise<EventLogUnderTest>) {
  describe(`${name}: the event log contract`, () => {
    let subject: EventLogUnderTest;
    let log: EventLog;
    let stream: string;
    let followers: { stop(): Promise<void> }[];

    beforeEach(async () => {
      followers = [];
      subject = await open();
      log = subject.log;
      stream = newStream();
    });
    afterEach(async () => {
      try {
        await Promise.all(followers.map((follower) => follower.stop()));
      } finally {
        await subject.dispose();
      }
    });

    async function append(to: string, revision: number, events: NewEvent[], client = log) {
      const result = await client.append(to, revision, events);
      assert.ok(!result.conflict, 'unexpected conflict');
      return result;
    }

    function follow(after: string, streams = [stream]) {
      const abort = new AbortController();
      const batches: RecordedEvent[][] = [];
      const ended = (async () => {
        for await (const batch of log.subscribe(after, abort.signal)) batches.push(batch);
      })();
      const ours = () => batches.flat().filter((event) => streams.includes(event.stream));
      const follower = {
        batches,
        async received(count: number) {
          await Promise.race([ended, until(() => abort.signal.aborted || ours().length >= count)]);
          return ours();
        },
        stop: () => (abort.abort(), ended),
      };
      followers.push(follower);
      return follower;
    }

    describe('appending', () => {
      it('keeps the commonest events whole, whatever fields they have or lack', async () => {
        const delivered = { type: 'RecipientDelivered', target: 'u-1', messageIds: [1] };
        const events = [
          { ...delivered, at: 1 },
          { ...delivered, at: null, account: 'a' },
          { ...delivered, at: undefined, account: 'a' },
          { ...delivered, at: 1, chatId: 2 },
          { ...delivered, at: 1, account: 'a', more: true },
          { at: 1, ...delivered },
          { type: 'AttemptsStarted', targets: ['u-1'], contentVersion: 1, at: 1, countedOn: 'telegram' },
        ];
        await append(stream, noStream, events.map(newEvent));
        const stored = (await log.read(stream, 0, 10)).map(({ event }) => event);
        assert.deepEqual(stored, JSON.parse(JSON.stringify(events)));
      });

      it('keeps each envelope, and gives none to an event that had none', async () => {
        const envelopes = [
          { recordedAt: 1_800_000_000_000, by: { kind: 'system' } },
          { recordedAt: 1_800_000_000_001, by: { kind: 'system' }, cause: randomUUID() },
          { recordedAt: 1_800_000_000_002, by: { kind: 'subscriber', id: 'анна' } },
          undefined,
        ] as const;
        await append(
          stream,
          noStream,
          envelopes.map((envelope) => ({ ...newEvent(), envelope })),
        );
        const stored = await log.read(stream, 0, 10);
        assert.deepEqual(
          stored.map(({ envelope }) => envelope),
          envelopes,
        );
      });

      it('numbers events from 0, and answers with the last one’s revision and position', async () => {
        const events = newEvents(3);
        const first = await append(stream, noStream, events.slice(0, 2));
        const second = await append(stream, 1, events.slice(2));
        const stored = await log.read(stream, 0, 10);
        assert.deepEqual(
          stored.map(({ id, event, stream, revision }) => ({ id, event, stream, revision })),
          events.map((event, revision) => ({ ...event, stream, revision })),
        );
        assert.deepEqual(first, { conflict: false, revision: 1, position: stored[1].position });
        assert.deepEqual(second, { conflict: false, revision: 2, position: stored[2].position });
      });

      it('writes nothing when the stream is not at the expected revision', async () => {
        assert.deepEqual(await log.append(stream, 0, newEvents(1)), { conflict: true });
        await append(stream, noStream, newEvents(2));
        for (const wrong of [noStream, 0, 2]) {
          assert.deepEqual(await log.append(stream, wrong, newEvents(2)), { conflict: true });
        }
        assert.deepEqual(revisions(await log.read(stream, 0, 10)), [0, 1]);
      });

      it('answers a repeat as it did the first time, whatever came after it', async () => {
        const [opening, middle] = [newEvents(2), newEvents(2)];
        const answers = [await append(stream, noStream, opening), await append(stream, 1, middle)];
        assert.deepEqual(await log.append(stream, 1, middle), answers[1]);
        await append(stream, 3, newEvents(1));
        const other = await subject.another();
        assert.deepEqual([await other.append(stream, noStream, opening), await log.append(stream, 1, middle)], answers);
        assert.equal((await log.last(stream))?.revision, 4);
      });

      it('does not take a partly different append for a repeat', async () => {
        const events = newEvents(2);
        await append(stream, noStream, events);
        for (const different of [
          [events[0], newEvent()],
          [events[1], events[0]],
          [...events, newEvent()],
        ]) {
          assert.deepEqual(await log.append(stream, noStream, different), { conflict: true });
        }
      });

      it('lets exactly one of several racing clients win', async () => {
        const clients = [log, await subject.another()];
        const attempts = Array.from({ length: 8 }, () => newEvents(2));
        const results = await Promise.all(attempts.map((events, n) => clients[n % 2].append(stream, noStream, events)));
        assert.deepEqual(
          [ids(await log.read(stream, 0, 100))],
          attempts.filter((_, n) => !results[n].conflict).map(ids),
        );
      });

      it('does not let a conflict fail the appends made with it', async () => {
        const results = await Promise.all(
          [noStream, 5, noStream].map((at) => log.append(newStream(), at, newEvents(1))),
        );
        assert.deepEqual(
          results.map(({ conflict }) => conflict),
          [false, true, false],
        );
      });

      it('keeps any JSON as it was', async () => {
        const event = newEvent({
          text: 'Привет 👋 \u0000 \ud800 "\\',
          keys: JSON.parse('{"__proto__": 1, "a.b": [null, true, 1.5], "$c": {}}'),
          large: 'я'.repeat(200_000),
        });
        await append(stream, noStream, [event]);
        assert.deepEqual((await log.last(stream))?.event, event.event);
      });
    });

    describe('reading', () => {
      it('finds nothing in a stream that was never written', async () => {
        assert.deepEqual(await log.read(stream, 0, 10), []);
        assert.equal(await log.last(stream), undefined);
      });

      it('gives a page from any revision', async () => {
        await append(stream, noStream, newEvents(5));
        assert.deepEqual(revisions(await log.read(stream, 1, 2)), [1, 2]);
        assert.deepEqual(revisions(await log.read(stream, 3, 10)), [3, 4]);
        assert.deepEqual(await log.read(stream, 5, 10), []);
      });

      it('shows an acknowledged append to another client at once', async () => {
        const other = await subject.another();
        const { position } = await append(stream, noStream, newEvents(3));
        assert.equal((await other.last(stream))?.position, position);
        assert.ok((await other.head()) >= position);
      });

      it('gives later events positions that compare greater as strings', async () => {
        const positions = [logStart];
        for (let n = 0; n < 12; n++) positions.push((await append(newStream(), noStream, newEvents(9))).position);
        assert.deepEqual([...new Set(positions)].sort(), positions);
      });
    });

    describe('subscribing', () => {
      it('gives what is stored, then what any client appends, in order', async () => {
        const [start, second, other] = [await log.head(), newStream(), await subject.another()];
        const events = newEvents(4);
        await append(stream, noStream, events.slice(0, 2));
        const follower = follow(start, [stream, second]);
        assert.deepEqual(await follower.received(2), await log.read(stream, 0, 10));
        await append(second, noStream, [events[2]]);
        await follower.received(3);
        await append(stream, 1, [events[3]], other);
        assert.deepEqual(ids(await follower.received(4)), ids(events));
      });

      it('starts just after the given position, even in the middle of an append', async () => {
        await append(stream, noStream, newEvents(3));
        const [first] = await log.read(stream, 0, 1);
        assert.deepEqual(revisions(await follow(first.position).received(2)), [1, 2]);
      });

      it('can start before every event', async () => {
        await append(stream, noStream, newEvents(2));
        assert.deepEqual(revisions(await follow(logStart).received(2)), [0, 1]);
      });

      it('reaches the position that `head` gave', async () => {
        const start = await log.head();
        await append(stream, noStream, newEvents(2));
        await log.truncate(stream, 1);
        const head = await log.head();
        const { batches } = follow(start);
        assert.ok(await until(() => batches.flat().some(({ position }) => position === head)));
      });

      it('catches up in non-empty batches of at most 1000, without a gap, while appends go on', async () => {
        const start = await log.head();
        for (let n = 0; n < 3; n++) await append(stream, n * 500 - 1, newEvents(500));
        const follower = follow(start);
        for (let n = 0; n < 20; n++) await append(stream, 1499 + n, newEvents(1));
        assert.deepEqual(revisions(await follower.received(1520)), [...Array(1520).keys()]);
        assert.ok(follower.batches.every(({ length }) => length > 0 && length <= 1000));
        const positions = follower.batches.flat().map(({ position }) => position);
        assert.deepEqual([...new Set(positions)].sort(), positions);
      });

      it('gives every event of the prefixes that are asked for, and still reaches the head', async () => {
        const start = await log.head();
        await append(`wanted-${stream}`, noStream, newEvents(2));
        for (let n = 0; n < 3; n++) await append(`wantednot-${stream}`, n * 500 - 1, newEvents(500));
        await append(`wanted-${stream}`, 1, newEvents(1));
        const { position } = await append(`other-${stream}`, noStream, newEvents(1));
        const seen: RecordedEvent[] = [];
        for await (const batch of log.subscribe(start, new AbortController().signal, ['wanted', 'absent'])) {
          seen.push(...batch);
          if (seen.at(-1)!.position >= position) break;
        }
        assert.deepEqual(revisions(seen.filter((each) => each.stream === `wanted-${stream}`)), [0, 1, 2]);
      });

      it('ends without an error when the signal aborts, or has aborted already', async () => {
        const follower = follow(await log.head());
        await append(stream, noStream, newEvents(1));
        await follower.received(1);
        await follower.stop();
        for await (const batch of log.subscribe(logStart, AbortSignal.abort())) assert.fail(`got ${batch.length}`);
      });
    });

    describe('cutting a stream', () => {
      it('hides the earlier events, and leaves other streams alone', async () => {
        const neighbour = newStream();
        for (const name of [stream, neighbour]) await append(name, noStream, newEvents(4));
        await log.truncate(stream, 2);
        assert.deepEqual(revisions(await log.read(stream, 0, 10)), [2, 3]);
        assert.deepEqual(revisions(await log.read(neighbour, 0, 10)), [0, 1, 2, 3]);
      });

      it('fills a page with the events that are left', async () => {
        await append(stream, noStream, newEvents(8));
        await log.truncate(stream, 5);
        assert.deepEqual(revisions(await log.read(stream, 0, 2)), [5, 6]);
      });

      it('lets revisions go on as they were', async () => {
        await append(stream, noStream, newEvents(3));
        await log.truncate(stream, 2);
        assert.deepEqual(await log.append(stream, noStream, newEvents(1)), { conflict: true });
        assert.equal((await append(stream, 2, newEvents(1))).revision, 3);
      });

      it('is safe to repeat, and never brings an event back', async () => {
        await append(stream, noStream, newEvents(3));
        for (const before of [2, 2, 1]) await log.truncate(stream, before);
        assert.deepEqual(revisions(await log.read(stream, 0, 10)), [2]);
      });

      it('still gives subscribers the events that are left', async () => {
        const start = await log.head();
        await append(stream, noStream, newEvents(3));
        await log.truncate(stream, 2);
        const follower = follow(start);
        assert.ok(await until(async () => revisions(await follower.received(1)).includes(2)));
      });
    });

    describe('discard', () => {
      let events: RecordedEvent[];
      beforeEach(async () => {
        await append(stream, noStream, newEvents(3));
        await append(newStream(), noStream, newEvents(1));
        events = await log.read(stream, 0, 3);
      });

      it('deletes the start of a stream, whose revisions go on', async () => {
        for (const upTo of [1, 1, 0]) await log.discard(events[upTo]);
        assert.deepEqual(revisions(await log.read(stream, 0, 10)), [2]);
        assert.equal((await append(stream, 2, newEvents(1))).revision, 3);
      });

      it('deletes a whole stream, which may be begun anew and is then safe from a repeat', async () => {
        await log.discard(events[2]);
        assert.deepEqual([await log.read(stream, 0, 10), await log.last(stream)], [[], undefined]);
        const anew = newEvents(4);
        await append(stream, noStream, anew);
        await log.discard(events[2]);
        assert.deepEqual(ids(await log.read(stream, 0, 10)), ids(anew));
      });
    });
  });
}
