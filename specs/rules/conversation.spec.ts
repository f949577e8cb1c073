import assert from 'node:assert/strict';
import { checkContent } from '../../domain/content/telegram-limits.js';
import { relayed } from '../../domain/conversations/relayed.js';
import { count } from '../../domain/engagement/poll.js';

describe('a reply as the leader gets it', () => {
  const photo = [{ type: 'photo', fileId: 'f' } as const];

  it('keeps its formatting on its words, under the heading', () => {
    const { text, entities } = relayed({ text: 'a b', entities: [{ type: 'italic', offset: 2, length: 1 }] }, '💬 Аня');
    assert.deepEqual(
      entities.map(({ offset, length }) => text.slice(offset, offset + length)),
      ['💬 Аня', 'b'],
    );
  });

  it('gives up the heading before any of a text that fills the message', () => {
    assert.equal(relayed({ text: 'я'.repeat(4096) }, '💬 Аня').text, 'я'.repeat(4096));
  });

  it('is always something that a bot can send', () => {
    for (const content of [{}, { media: photo }, { text: '😀'.repeat(2048), media: photo }]) {
      assert.equal(checkContent(relayed(content, '💬 Аня')).ok, true);
    }
  });
});

describe("a poll's votes", () => {
  const last = { votes: { voters: 2, byOption: [2, 0] }, updateId: 50, at: 0 };
  const changeAfter = (updateId: number, at: number) => {
    const decided = count(last, 'job', { votes: { voters: 2, byOption: [1, 1] }, updateId, at });
    return decided.ok && decided.value.map(({ change }) => change);
  };

  it('are counted as the change since the last news', () =>
    assert.deepEqual(changeAfter(51, 1), [{ voters: 0, byOption: [-1, 1] }]));
  it('ignore news that is repeated or overtaken', () =>
    assert.deepEqual([changeAfter(50, 1), changeAfter(49, 1)], [[], []]));
  it('go on once Telegram has numbered its updates afresh', () =>
    assert.equal(changeAfter(7, 8 * 86_400_000).length, 1));
});
