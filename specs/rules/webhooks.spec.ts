import assert from 'node:assert/strict';
import { change, endpoint, markGone, remove, rotate, seedsAt } from '../../domain/webhooks/endpoint.js';
import { retryWaitMs } from '../../domain/webhooks/outbox.js';
import { given } from '../support/given.js';

const url = 'https://crm.invalid/hook';
const spec = { url, events: ['reply.received' as const], active: true };
const added = { type: 'EndpointAdded', spec, seed: 'a', at: 0 } as const;
const removed = { type: 'EndpointRemoved', at: 1 } as const;
const rotated = (seed: string, at: number, overlapUntil: number) =>
  ({ type: 'EndpointSecretRotated', seed, overlapUntil, at }) as const;

describe('an endpoint', () => {
  it('records only what changes', () => {
    given(endpoint, added).when(change, spec, 5).emits();
    given(endpoint, added)
      .when(change, { ...spec, active: false }, 5)
      .emits({ type: 'EndpointChanged', changes: { active: false }, at: 5 });
  });

  it('takes no change once it is removed, which is safe to repeat', () => {
    given(endpoint, added, removed).when(change, { active: true }, 5).refuses('webhook-not-found');
    given(endpoint, added, removed).when(rotate, 'b', 0, 5).refuses('webhook-not-found');
    given(endpoint, added, removed).when(remove, 5).emits();
  });

  it('is not turned off by a 410 from its former address', () => {
    given(endpoint, added).when(markGone, url, 5).leadsTo('EndpointGone');
    given(endpoint, added).when(markGone, 'https://old.invalid', 5).emits();
  });

  it('signs with each earlier secret until its own overlap ends', () => {
    const { state } = given(endpoint, added, rotated('b', 0, 100), rotated('c', 10, 110));
    assert.deepEqual(
      [99, 100, 110].map((now) => seedsAt(state!, now).join('')),
      ['cba', 'cb', 'c'],
    );
  });

  it('keeps a bounded number of secrets, and can always drop them all', () => {
    const crowded = given(endpoint, added, ...[...'bcde'].map((seed) => rotated(seed, 0, 100)));
    crowded.when(rotate, 'e', 100, 1).emits();
    crowded.when(rotate, 'f', 100, 1).refuses('too-many-secrets');
    crowded.when(rotate, 'f', 0, 1).emits(rotated('f', 1, 1));
  });

  it('may put a retry off by up to an hour, and never bring it forward', () => {
    const waits = [1000, 30_000, 1e12].map((retryAfterMs) => retryWaitMs(0, { status: 429, retryAfterMs }));
    assert.deepEqual(waits, [5000, 30_000, 3_600_000]);
  });
});
