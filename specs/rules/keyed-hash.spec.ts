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
        const expected = texts.map((each) => createHmac('sha256', secret).update(each).digest('base64url'));
        assert.deepEqual(texts.map(keyedHash(secret)), expected);
      }),
    );
  });
});
