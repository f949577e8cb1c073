import fc from 'fast-check';
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { keyedHash } from '../../application/runtime/keyed-hash.js';

describe('the keyed hash behind every signed link', () => {
  it('is HMAC-SHA256, for a secret and texts of any length', () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 80, size: 'max' }),
      fc.constantFrom('\ud800', 'k'.repeat(64), 'k'.repeat(65), '€'.repeat(1365), '€'.repeat(1366)),
    );
    fc.assert(
      fc.property(text, fc.array(text), (secret, texts) => {
        const hash = keyedHash(secret);
        for (const each of texts) {
          const expected = createHmac('sha256', secret).update(each).digest();
          assert.deepEqual([hash(each), hash(each, 'hex')], [expected.toString('base64url'), expected.toString('hex')]);
        }
      }),
    );
  });
});
