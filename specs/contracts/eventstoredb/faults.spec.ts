import assert from 'node:assert/strict';
import { logStart, noStream } from '../../../application/ports/event-log.js';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';
import { until } from '../../support/until.js';
import { events, fixture } from './fixture.js';
import { startRelay } from './relay.js';

const shortMs = 1000;
const ids = (list) => list.map(({ id }) => id);

describe('EventStoreDB under faults', () => {
  const { server, open, follow, atEnd } = fixture();

  describe('an append', () => {
    for (const [what, fault] of [
      ['landed and was reset', { kind: 'lost-reply' }],
      ['landed and was never answered', { kind: 'lost-reply', hang: true }],
      ['never arrived', { kind: 'silent', times: 1 }],
      ['met a server that was not ready', { kind: 'unavailable', times: 2 }],
      ['met an election', { kind: 'not-leader', times: 2 }],
    ] as const) {
      it(`is stored once and acknowledged when it ${what}`, async () => {
        const double = await server();
        const batch = events(3);
        double.inject(fault);
        const result = await open(double.url, 1.5 * shortMs).append('s', noStream, batch);
        const stored = await open(double.url).read('s', 0, 10);
        assert.deepEqual(ids(stored), ids(batch));
        assert.deepEqual(result, { conflict: false, revision: 2, position: stored[2].position });
        assert.ok(double.stats().batchAppends > 1);
      });
    }

    it('that cannot be settled is an outage, and can be repeated later, whatever came after it', async () => {
      const double = await server();
      const log = open(double.url);
      const batch = events(2);
      double.inject({ kind: 'lost-reply', times: Infinity });
      await assert.rejects(log.append('s', noStream, batch), StoreUnavailable);
      double.inject({ kind: 'heal' });
      await log.append('s', 1, events(1));
      await double.stop();
      await double.start();
      const result = await log.append('s', noStream, batch);
      const stored = await log.read('s', 0, 10);
      assert.equal(stored.length, 3);
      assert.deepEqual(result, { conflict: false, revision: 1, position: stored[1].position });
    });

    it('that arrives after its own repeat is not stored twice', async () => {
      const double = await server();
      double.inject({ kind: 'latency', ms: 1.5 * shortMs, times: 1 });
      await open(double.url, shortMs).append('s', noStream, events(1));
      const log = open(double.url);
      double.inject({ kind: 'latency', ms: 1.5 * shortMs, times: 1 }); // Queues this read behind the late arrival.
      assert.equal((await log.read('s', 0, 10)).length, 1);
    });

    it('never lands in part when the process freezes past the deadline while sending it', async () => {
      const double = await server();
      const batch = events(1000);
      const interrupted = open(double.url, 500).append('s', noStream, batch);
      const over = interrupted.catch((error) => assert.ok(error instanceof StoreUnavailable));
      let ended = false;
      void over.then(() => (ended = true));
      await until(() => ended || double.stats().appends > 0);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600);
      await over;
      assert.equal((await open(double.url).append('s', noStream, batch)).revision, 999);
    });

    it('shares the calls of others, and gets its own answer', async () => {
      const double = await server();
      const log = open(double.url);
      await log.append('taken', noStream, events(1));
      const results = await Promise.all(
        ['a', 'taken', 'b'].map((name, n) => log.append(name, noStream, events(n + 1))),
      );
      assert.deepEqual(
        results.map((result) => (result.conflict ? 'conflict' : result.revision)),
        [0, 'conflict', 2],
      );
      assert.deepEqual([double.stats().batchAppends, double.stats().appends], [4, 0]);
    });

    it('is a plain one on a server that offers no other', async () => {
      const double = await server({ batchAppend: false });
      const log = open(double.url);
      for (const revision of [0, 1]) assert.equal((await log.append('s', revision - 1, events(1))).revision, revision);
      assert.equal(double.stats().appends, 2);
    });

    it('goes to the leader that a follower names, and back to the URL when that one fails', async () => {
      const [follower, leader] = [await server(), await server()];
      const log = open(follower.url);
      follower.inject({ kind: 'not-leader', port: leader.port });
      await log.append('s', noStream, events(1));
      assert.equal((await open(leader.url).read('s', 0, 10)).length, 1);
      await leader.stop();
      assert.equal(await log.last('s'), undefined);
    });
  });

  describe('the connection', () => {
    const everyCall = (log) => [
      log.append('s', noStream, events(1)),
      log.read('s', 0, 1),
      log.last('s'),
      log.head(),
      log.truncate('s', 0),
    ];

    it('gives up on a silent server in every call', async () => {
      const double = await server();
      const log = open(double.url, 300);
      double.inject({ kind: 'silent' });
      const { ended } = follow(log);
      await Promise.all(everyCall(log).map((call) => assert.rejects(call, StoreUnavailable)));
      assert.ok((await ended) instanceof StoreUnavailable);
    });

    for (const scheme of ['esdb', 'esdb+discover']) {
      it(`opens while the server is down, and works as soon as it is up (${scheme})`, async () => {
        const double = await server();
        await double.stop();
        const log = open(double.url.replace('esdb', scheme));
        await Promise.all(everyCall(log).map((call) => assert.rejects(call, StoreUnavailable)));
        await double.start();
        // Discovery keeps a connection of its own, with gRPC's back-off.
        if (scheme !== 'esdb') await until(() => log.head().then(Array, () => false));
        assert.equal((await log.append('s', noStream, events(1))).conflict, false);
      });
    }

    /** Gives the result of a call whose connection breaks after a part of its traffic has been taken in. */
    async function cutMidway(double, toward, call) {
      const relay = await startRelay(double.port);
      atEnd(relay.close);
      const log = open(relay.url);
      await log.head();
      const cut = relay
        .passOnly(5000, toward)
        .then(() => open(double.url).head()) // A round trip, in which the receiver reads what has passed.
        .then(relay.cut);
      const [result] = await Promise.all([call(log), cut]);
      return result;
    }

    it('stores all of an append when it breaks in the middle of it', async () => {
      const double = await server();
      const batch = events(200, { text: 'x'.repeat(100) });
      const result = await cutMidway(double, 'server', (log) => log.append('s', noStream, batch));
      assert.deepEqual(ids(await open(double.url).read('s', 0, 1000)), ids(batch));
      assert.equal(result.revision, 199);
      assert.equal(double.stats().appends, 2);
    });

    it('gives all of a read when it breaks in the middle of it', async () => {
      const double = await server();
      const batch = events(200);
      await open(double.url).append('s', noStream, batch);
      assert.deepEqual(ids(await cutMidway(double, 'client', (log) => log.read('s', 0, 1000))), ids(batch));
    });

    it('is replaced when the network drops its packets without a word', async () => {
      const double = await server();
      const relay = await startRelay(double.port);
      atEnd(relay.close);
      const log = open(relay.url, 1.5 * shortMs);
      const { seen } = follow(log);
      await log.append('s', noStream, events(1));
      await until(() => seen.length === 1);
      relay.dropPackets();
      assert.equal((await log.append('s', 0, events(1))).conflict, false);
      await until(() => seen.length === 2);
    });

    it('finishes pending appends on close, refuses new ones, and leaves another client alone', async () => {
      const double = await server();
      const [closing, staying] = [open(double.url), open(double.url)];
      double.inject({ kind: 'latency', ms: 100 });
      const pending = [closing, staying].flatMap((log, which) =>
        events(20).map((event, n) => log.append(`s-${which}-${n}`, noStream, [event])),
      );
      await closing.close();
      assert.ok((await Promise.all(pending)).every(({ conflict }) => !conflict));
      await assert.rejects(closing.head(), /closed/);
      assert.notEqual(await staying.head(), logStart);
    });

    it('closes with calls pending on a silent server', async () => {
      const double = await server();
      const log = open(double.url, 300);
      double.inject({ kind: 'silent' });
      const refused = everyCall(log).map((call) => assert.rejects(call, StoreUnavailable));
      await log.close();
      await Promise.all(refused);
    });

    it('loses and repeats nothing while the server restarts under many writers', async () => {
      const double = await server();
      const log = open(double.url);
      const { seen } = follow(log);
      const written = events(200);
      const writers = Array.from({ length: 10 }, async (_, writer) => {
        for (const [n, event] of written.slice(20 * writer, 20 * writer + 20).entries()) {
          const attempt = () =>
            log.append(`s-${writer}`, n - 1, [event]).catch((error) => assert.ok(error instanceof StoreUnavailable));
          assert.equal((await until(attempt)).revision, n);
          if (writer === 0 && n % 4 === 0) await double.stop().then(double.start);
        }
      });
      await Promise.all(writers);
      const head = await log.head();
      await until(() => seen.at(-1)?.position === head);
      assert.deepEqual(ids(seen).sort(), ids(written).sort());
    });
  });

  describe('a subscription', () => {
    for (const [what, fault] of [
      ['fails', { kind: 'drop-subscriptions' }],
      ['just ends', { kind: 'drop-subscriptions', cleanly: true }],
      ['stalls', { kind: 'stall-subscriptions' }],
    ] as const) {
      it(`resumes without gaps or repeats when it ${what}`, async () => {
        const double = await server();
        const writer = open(double.url);
        const written = events(2600, { text: 'x'.repeat(200) });
        await writer.append('s', noStream, written.slice(0, 2500));
        const seen: string[] = [];
        for await (const batch of open(double.url, shortMs).subscribe(logStart, new AbortController().signal)) {
          if (seen.length === 0) {
            double.inject(fault);
            await writer.append('s', 2499, written.slice(2500));
          }
          if (seen.push(...ids(batch)) >= written.length) break;
        }
        assert.deepEqual(seen, ids(written));
      });
    }

    it('reports an outage when it cannot reconnect', async () => {
      const double = await server();
      const { ended } = follow(open(double.url, shortMs));
      await until(() => double.stats().subscriptions === 1);
      await double.stop();
      assert.ok((await ended) instanceof StoreUnavailable);
    });

    it('does not take a quiet log for a stall', async () => {
      const double = await server();
      const log = open(double.url, 2 * shortMs);
      const { seen } = follow(log);
      await until(() => double.stats().reads >= 4);
      assert.equal(double.stats().subscribes, 1);
      await log.append('s', noStream, events(1));
      await until(() => seen.length === 1);
    });

    it('holds the server back while its consumer is busy, then gives what has gathered at once', async () => {
      const double = await server();
      const log = open(double.url);
      for (let n = 0; n < 10; n++) await log.append(`s-${n}`, noStream, events(1000, { text: 'x'.repeat(200) }));
      const batches = log.subscribe(logStart, new AbortController().signal)[Symbol.asyncIterator]();
      await batches.next();
      let sent = 0;
      await until(async () => {
        const before = sent;
        for (let trip = 0; trip < 20; trip++) await log.last('none');
        return (sent = double.stats().eventsSent) === before;
      });
      assert.ok(sent < 5000, `${sent} events were sent ahead`);
      assert.equal((await batches.next()).value.length, 1000);
      await batches.return!();
    });

    it('ends its call to the server on abort, on break and on close', async () => {
      const double = await server();
      const log = open(double.url);
      await log.append('s', noStream, events(1));
      const [aborted, sharing] = [follow(log), follow(log)];
      for await (const batch of log.subscribe(logStart, new AbortController().signal)) if (batch) break;
      await until(() => double.stats().subscriptions === 1);
      for (const follower of [aborted, sharing]) follower.stop();
      await until(() => double.stats().subscriptions === 0);
      const closed = follow(log);
      await until(() => double.stats().subscriptions === 1);
      await log.close();
      await until(() => double.stats().subscriptions === 0);
      assert.deepEqual([await aborted.ended, await closed.ended], [undefined, undefined]);
    });
  });
});
