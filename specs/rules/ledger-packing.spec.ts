import assert from 'node:assert/strict';
import { ledgerProjection } from '../../projections/delivery/ledger-projection.js';
import { ledger } from '../../projections/delivery/ledger.js';

const throughJson = (value: unknown) => JSON.parse(JSON.stringify(value));
const target = 'u/1\tentry';
const reason = { code: 'timed-out' };
const started = { type: 'AttemptsStarted', targets: [target], contentVersion: 0, at: 1 };
const delivered = { type: 'RecipientDelivered', target, messageIds: [], at: 0 };
const stories = {
  'a delivery': [started, delivered],
  'a skip': [{ type: 'RecipientsSkipped', targets: [target], reason }],
  'a failure': [started, { type: 'RecipientFailed', target, from: 'sending', reason, booking: { at: 1 } }],
  'a doubt and a repeat': [
    started,
    { type: 'RecipientUnknown', target, from: 'sending', reason },
    { type: 'RecipientsRequeued', targets: [target], from: 'unknown' },
    started,
    { ...delivered, messageIds: [7, 8], chatId: -5 },
  ],
};

describe('the short form of a ledger row', () => {
  const { pack, unpack, given } = ledger.packing!;
  for (const [name, events] of Object.entries(stories)) {
    it(`loses nothing at any step of ${name}`, () => {
      let row;
      for (const event of [{ type: 'TargetsPlanned', targets: ['other', target], cursor: null }, ...events]) {
        const changes = ledgerProjection.project(event, { id: 'job-12', revision: 0 });
        row = changes.find(({ collection, id }) => collection === ledger && id === `job/${target}`).apply(row, '1');
        const known = given.map((field) => row[field]);
        for (const whole of [row, { ...row, openedAt: 5, marks: 1 }]) {
          assert.deepEqual(unpack(throughJson(pack(whole)), known), throughJson(whole));
        }
      }
    });
  }
});
