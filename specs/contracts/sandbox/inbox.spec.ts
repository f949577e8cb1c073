import assert from 'node:assert/strict';
import { bodyPage } from '../../../adapters/sandbox/inbox/pages.js';
import { escape } from '../../../adapters/sandbox/local-page.js';

describe("the demo's inbox", () => {
  const shown = (text: string) => bodyPage({ number: 1, from: '', to: '', subject: '', text, fileNames: [] });

  it('links the whole of an address in plain text, and nothing around it', () => {
    for (const url of ['https://example.org/book?city=Ufa&day=2', "http://example.org/O'Hara_(film)"])
      for (const [before, after] of [
        ['', ''],
        ['See ', '.'],
        ['(', '), then'],
        ['<', '>'],
        ['"', '"'],
        ['[', ']'],
      ] as const)
        assert.equal(
          /<pre[^>]*>(.*)<\/pre>/.exec(shown(before + url + after))?.[1],
          `${escape(before)}<a href="${escape(url)}">${escape(url)}</a>${escape(after)}`,
        );
  });
});
