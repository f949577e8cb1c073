import assert from 'node:assert/strict';
import type { CurrentActor } from '../../domain/access/grounds.js';
import { type Action, forbidden, may } from '../../domain/access/may.js';

const person = (id: string, more = {}): CurrentActor => ({ kind: 'person', id, admin: false, ...more });
const cast: Record<string, CurrentActor> = {
  operator: { kind: 'operator' },
  administrator: person('admin', { admin: true }),
  owner: person('owner'),
  leadingOwner: person('owner', { leader: true }),
  theirLeader: person('lead', { leader: true }),
  demotedLeader: person('lead'),
  otherLeader: person('other', { leader: true }),
  stranger: person(''),
};
const whoMay = (action: Action) =>
  Object.keys(cast).filter((name) => may(cast[name], action, { ownerId: 'owner', leaderIds: ['lead'] }));

describe('who may', () => {
  const rules: [Action, string[]][] = [
    ['see a subscriber', ['operator', 'administrator', 'owner', 'leadingOwner', 'theirLeader']],
    ['change a subscriber', ['operator', 'owner', 'leadingOwner']],
    ['erase a subscriber', ['operator', 'owner', 'leadingOwner']],
    ['restore a withdrawn consent', ['owner', 'leadingOwner']],
    ['appoint a leader', ['operator', 'administrator']],
    ['look over a structure', ['operator', 'administrator', 'theirLeader']],
    ['write to a structure', ['operator', 'theirLeader']],
    ['stop a broadcast', ['operator', 'owner', 'leadingOwner']],
    ['go on with a broadcast', ['operator', 'leadingOwner']],
    ['export subscribers', ['operator']],
  ];
  for (const [action, names] of rules)
    it(`${action}: ${names.join(', ')}`, () => assert.deepEqual(whoMay(action), names));

  it("is nobody's owner by both lacking an id", () =>
    assert.equal(may(cast.stranger, 'see a broadcast', { ownerId: null }), false));
  it('is told in the refusal', () =>
    assert.equal(forbidden('change lists').refusal.message, 'Only the operator may change lists'));
});
