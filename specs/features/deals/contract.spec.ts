import fc from 'fast-check';
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { backoffMs } from '../../../application/deals/backoff.js';
import { readRecord } from '../../../application/deals/crm-event.js';
import { parseSettings } from '../../../bin/settings/settings.js';
import { anna, members, range, requested } from './fixture.js';

const dealId = 'abcdef01-2345-6789-abcd-ef0123456789';

function read(body, { headers = {}, kind = 'document-requested', timestamp = undefined } = {}) {
  const value = body === null || Buffer.isBuffer(body) ? body : Buffer.from(JSON.stringify(body));
  const pairs = Object.entries(headers).map(([name, bytes]) => [name, bytes && Buffer.from(bytes)]);
  return readRecord(kind, { origin: { kind, topic: 't', timestamp }, key: null, value, headers: pairs }, 777);
}

describe('reading a CRM event', () => {
  it('takes PascalCase and camelCase alike, and ignores other fields', () => {
    const pascal = requested(dealId, { RequestComment: 'Все страницы', TenantId: 7, RequestedAt: 'whenever' });
    const camel = Object.entries(pascal).map(([key, value]) => [key[0].toLowerCase() + key.slice(1), value]);
    assert.equal(read(pascal).event.value.request.payload.requestComment, 'Все страницы');
    assert.deepEqual(read(Object.fromEntries(camel)), read(pascal));
  });

  it("takes Guids in either case and in all of .NET's forms", () => {
    for (const form of [dealId.toUpperCase(), `{${dealId}}`, dealId.replaceAll('-', '')]) {
      const { value } = read(requested(form, { MessageId: form, TargetParticipantUserId: form })).event;
      assert.deepEqual([value.dealId, value.messageId, value.request.addresseeId], [dealId, dealId, dealId]);
    }
  });

  it('takes nulls for optional fields, and a byte order mark', () => {
    const nulls = { RequestComment: null, TargetParticipantUserId: null, DueAt: null, OccurredAt: null };
    const { request } = read(Buffer.from(`\uFEFF${JSON.stringify(requested(dealId, nulls))}`)).event.value;
    assert.deepEqual([request.addresseeId, request.payload.requestComment, request.payload.dueAt], [null, null, null]);
  });

  for (const [given, meant] of Object.entries({
    '2027-01-10T10:00:00.1234567+03:00': '2027-01-10T07:00:00.123Z',
    '2027-01-10T10:00:00Z': '2027-01-10T10:00:00.000Z',
    '2027-01-10T10:00:00.5': '2027-01-10T10:00:00.500Z',
    '2027-01-10': '2027-01-10T00:00:00.000Z',
    '/Date(1799575200000+0300)/': '2027-01-10T10:00:00.000Z',
    '9999-12-31T23:59:59.9999999-03:00': '9999-12-31T23:59:59.999Z',
    '0001-01-01T00:00:00': null,
  })) {
    it(`reads the date ${given}`, () => {
      const { dueAt } = read(requested(dealId, { DueAt: given })).event.value.request.payload;
      assert.equal(dueAt && new Date(dueAt).toISOString(), meant);
    });
  }

  it('finds the envelope in headers, by the names that .NET libraries use', () => {
    const bare = requested(dealId, { MessageId: undefined, ContractVersion: undefined });
    for (const name of ['MessageId', 'message-id', 'X-Message-Id', 'ce_id']) {
      const reading = read(bare, {
        headers: { [name]: anna, 'contract-version': '1', 'MT-Activity-Id': 'p', n: null },
      });
      assert.deepEqual(
        [reading.event.value.messageId, reading.contractVersion, reading.trace.traceparent],
        [anna, 1, 'p'],
      );
    }
    const bytes = Buffer.from('01efcdab45238967abcdef0123456789', 'hex');
    assert.equal(read(bare, { headers: { MessageId: bytes } }).event.value.messageId, dealId);
  });

  it('dates a membership by OccurredAt, else record time, else arrival', () => {
    const asOf = (fields, timestamp) =>
      read(members(dealId, [anna], fields), { kind: 'deal-created', timestamp }).event.value.membership.asOf;
    assert.deepEqual([asOf({ OccurredAt: '1970-01-01T00:00:01.0005Z' }, 5), asOf({}, 5), asOf({})], [1000.5, 5, 777]);
  });

  it('counts characters, up to the limits', () => {
    assert.ok(read(requested(dealId, { Title: '📄'.repeat(256), RequestComment: 'я'.repeat(1000) })).event.ok);
  });

  for (const [reason, body] of [
    ['MessageId is missing', requested(dealId, { MessageId: null })],
    ['DocumentId is missing', requested(dealId, { DocumentId: undefined })],
    ['DealId is missing', requested('00000000-0000-0000-0000-000000000000')],
    ['DealId must be a Guid', requested('deal-7')],
    ['Title is missing', requested(dealId, { Title: null })],
    ['Title is blank', requested(dealId, { Title: ' \n' })],
    ['Title must be at most 256 characters', requested(dealId, { Title: 'я'.repeat(257) })],
    ['RequestComment must be at most 1000 characters', requested(dealId, { RequestComment: 'я'.repeat(1001) })],
    ['DueAt must be a date such as 2027-01-10T10:00:00+03:00', requested(dealId, { DueAt: '2027-02-30T10:00:00Z' })],
    ['The record has no value', null],
    ['The record is not JSON', Buffer.from('{"Title": Анна')],
    ['The record is not UTF-8', Buffer.from([0xff, 0xfe, 0x7b])],
    ['The record is not a JSON object', [requested(dealId)]],
  ]) {
    it(`refuses with: ${reason}`, () => {
      const { code, message } = read(body).event.refusal;
      assert.deepEqual({ code, message }, { code: 'MSG_DOCUMENT_CARD_INVALID', message: reason });
    });
  }

  it('names the participant at fault', () => {
    const { refusal } = read(members(dealId, [anna, '']), { kind: 'deal-created' }).event;
    assert.equal(refusal.field, 'Participants.1.UserId');
  });

  it('never throws, whatever a field holds', () => {
    const valid = { ...requested(dealId), ...members(dealId, [randomUUID()]), DueAt: null, OccurredAt: null };
    const kinds = fc.constantFrom('document-requested', 'deal-created');
    fc.assert(
      fc.property(kinds, fc.constantFrom(...Object.keys(valid)), fc.jsonValue(), (kind, field, value) => {
        const { event } = read({ ...valid, [field]: value }, { kind });
        return event.ok || event.refusal.code === 'MSG_DOCUMENT_CARD_INVALID';
      }),
      { numRuns: 1000 },
    );
  });
});

describe('retrying', () => {
  it('waits from 1 s to 60 s', () =>
    assert.deepEqual(
      [...range(8), 5000].map((failures) => backoffMs(failures) / 1000),
      [1, 2, 4, 8, 16, 32, 60, 60, 60],
    ));
});

describe('the settings of deal chats', () => {
  it('have no broker and no tracing by default, and park for a day', () => {
    const { kafka, tracing, parkLimitMs, topics } = parseSettings({}).crm;
    assert.deepEqual([kafka, tracing, parkLimitMs], [undefined, undefined, 86_400_000]);
    assert.equal(topics['document-requested'].group, 'messenger-document-requested');
  });

  for (const [env, error] of [
    [{ KAFKA_BROKERS: 'kafka' }, /KAFKA_BROKERS must be host:port/],
    [{ KAFKA_BROKERS: 'k:1', KAFKA_SASL_USERNAME: 'u' }, /KAFKA_SASL_PASSWORD must both be set/],
    [{ KAFKA_BROKERS: 'k:1', KAFKA_TLS_CA_FILE: 'no-such.pem' }, /KAFKA_TLS_CA_FILE must be the path of a PEM file/],
    [{ KAFKA_TOPIC_DEAL_CREATED: 'pin.crm.document-requested.v1' }, /must all differ/],
    [{ VESTNIK_CORS_ORIGINS: 'https://crm.example.org/deals' }, /VESTNIK_CORS_ORIGINS must be origins/],
    [{ OTEL_TRACES_EXPORTER: 'otlp', OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, /OTLP_PROTOCOL must be http/],
  ]) {
    it(`refuse ${JSON.stringify(env)}`, () => assert.throws(() => parseSettings(env), error));
  }
});
