import { backlog, expireParked, postParked } from '../../domain/deals/backlog.js';
import { cardFor } from '../../domain/deals/card.js';
import { claimKey, dealClaim } from '../../domain/deals/claim.js';
import { deadLetter, discard, markCopied, markReplayed, recordLetter } from '../../domain/deals/dead-letter.js';
import { chat, type DealChatEvent, idempotencyKey, requestDocument, setMembers } from '../../domain/deals/deal-chat.js';
import { closeCards, documentCards } from '../../domain/deals/document.js';
import { given } from '../support/given.js';

const at = 200;
const payload = {
  dealId: 'deal',
  documentId: 'passport',
  documentType: 'ClientPassport',
  title: 'Passport',
  requestComment: null,
  dueAt: null,
};
const request = { messageId: 'm1', addresseeId: null, payload };
const record = { origin: { kind: 'document-requested', topic: 'requests' }, packed: '' } as const;
const key = idempotencyKey('document-requested', 'm1');
const membership = { members: [{ userId: 'anna', role: null }], asOf: 100 };
const created: DealChatEvent = { type: 'ChatMembersSet', key: 'created', membership, at };
const parked: DealChatEvent = { type: 'RequestParked', key, request, record, at };
const posted: DealChatEvent = {
  type: 'DocumentCardPosted',
  key,
  card: cardFor(request, 1, 'Pending', at),
  wasParked: false,
};
const closed: DealChatEvent = {
  type: 'DocumentCardsClosed',
  documentId: 'passport',
  messageIds: ['m1'],
  status: 'Completed',
  at,
};

describe("a deal's chat", () => {
  const changeKey = idempotencyKey('deal-members-changed', 'm2');
  const asked = {
    ...chat,
    initial: { ...chat.initial, handled: new Map([key, changeKey].map((each) => [each, false])) },
  };
  const change = (asOf: number) =>
    ({ kind: 'deal-members-changed', messageId: 'm2', membership: { members: [], asOf } }) as const;

  it('gets a card for a request', () =>
    given(asked, created).when(requestDocument, { request, record, at }).emits(posted));
  it('gets none for its repeat', () =>
    given(asked, created, posted).when(requestDocument, { request, record, at }).emits());
  it('parks a request that comes before it exists', () =>
    given(asked).when(requestDocument, { request, record, at }).emits(parked));
  it('keeps a new request behind the parked ones', () =>
    given(asked, { ...parked, key: 'earlier' }, created)
      .when(requestDocument, { request, record, at })
      .emits(parked));
  it('takes a newer list of members', () =>
    given(asked, created).when(setMembers, change(101), at).leadsTo('ChatMembersSet'));
  it('ignores an older one', () =>
    given(asked, created).when(setMembers, change(99), at).emits({ type: 'OutdatedMembersIgnored', key: changeKey }));
});

describe('a parked request', () => {
  const later = (ms: number) => ({ at: at + ms, limitMs: 1000, newId: () => 'letter' });

  it('waits for its chat', () => given(backlog, parked).when(postParked, at).emits());
  it('becomes a card once the chat exists', () =>
    given(backlog, parked, created)
      .when(postParked, at)
      .emits({ ...posted, wasParked: true }));
  it('appears closed if it was closed meanwhile', () =>
    given(backlog, parked, closed, created)
      .when(postParked, at)
      .emits({ ...posted, card: cardFor(request, 1, 'Completed', at), wasParked: true }));
  it('is kept until its limit', () => given(backlog, parked).when(expireParked, later(999)).emits());
  it('then becomes a dead letter', () =>
    given(backlog, parked).when(expireParked, later(1000)).leadsTo('ParkedRequestDeadLettered'));
  it('or is dropped, if it was closed', () =>
    given(backlog, parked, closed)
      .when(expireParked, later(1000))
      .emits({ type: 'ClosedRequestDropped', messageId: 'm1' }));
});

describe("a document's cards", () => {
  const cards = documentCards('passport');

  it('are closed', () => given(cards, posted).when(closeCards, 'Completed', at).emits(closed));
  it('keep the status that closed them first', () =>
    given(cards, posted, closed).when(closeCards, 'Cancelled', at).emits());
  it('must exist', () =>
    given(documentCards('other'), posted).when(closeCards, 'Completed', at).refuses('document-not-found'));
});

describe("a CRM event's id", () => {
  const claimed = { type: 'KeyClaimed', dealId: 'deal', turn: 0 } as const;

  it('belongs to one deal', () => given(dealClaim, claimed).when(claimKey, { dealId: 'other', turn: 0 }).emits());
  it('passes on once a dead letter has freed it', () =>
    given(dealClaim, claimed)
      .when(claimKey, { dealId: 'other', turn: 1 })
      .emits({ ...claimed, dealId: 'other', turn: 1 }));
});

describe('a dead letter', () => {
  const letter = { code: 'MSG_DOCUMENT_CARD_INVALID', reason: { code: 'record-invalid' }, record, at } as const;
  const recorded = { type: 'DeadLetterRecorded', letter } as const;
  const replayed = { type: 'DeadLetterReplayed', at } as const;
  const discarded = { type: 'DeadLetterDiscarded', at } as const;

  it('is recorded once', () => given(deadLetter, recorded).when(recordLetter, letter).emits());
  it('is copied to its topic once', () =>
    given(deadLetter, recorded, { type: 'DeadLetterCopied' }).when(markCopied).emits());
  it('is discarded', () => given(deadLetter, recorded).when(discard, at).emits(discarded));
  it('may be replayed even then', () => given(deadLetter, recorded, discarded).when(markReplayed, at).emits(replayed));
  it('is not discarded once replayed', () =>
    given(deadLetter, recorded, replayed).when(discard, at).refuses('already-replayed'));
});
