import fc from 'fast-check';
import assert from 'node:assert/strict';
import { createDecipheriv } from 'node:crypto';
import { keyedHash } from '../../application/runtime/keyed-hash.js';
import { sealToken, type Sign, unsealToken } from '../../application/runtime/tokens.js';

describe('a sealed token', () => {
  it('is AES-256-CTR from its signature, also where the counter carries', () => {
    const signatures = fc.constantFrom(undefined, 'f'.repeat(32), `${'0'.repeat(27)}1ffff`, `${'7'.repeat(30)}fe`);
    const fields = fc.array(fc.string({ unit: 'binary', maxLength: 60, size: 'max' }));
    fc.assert(
      fc.property(fc.string(), signatures, fc.array(fields), (secret, forced, tokens) => {
        const hash = keyedHash(secret);
        const sign: Sign = (purpose, value, encoding) => (encoding && forced) ?? hash(`${purpose}\n${value}`, encoding);
        for (const [place, given] of tokens.entries()) {
          const purpose = place % 2 ? 'unsubscribe' : 'browser';
          const token = sealToken(sign, purpose, given);
          const key = Buffer.from(sign('seal-key', purpose), 'base64url');
          const decipher = createDecipheriv('aes-256-ctr', key, Buffer.from(token.slice(-32), 'hex'));
          assert.equal(decipher.update(token.slice(0, -32), 'base64url').toString(), JSON.stringify(given));
          assert.deepEqual(unsealToken(sign, purpose, token), given);
        }
      }),
    );
  });
});
