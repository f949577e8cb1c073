import { z } from 'zod';
import { type DocumentRequest, maxCommentLength, maxTitleLength } from '../../domain/deals/card.js';
import { type CrmEventKind, invalidCode, type Origin } from '../../domain/deals/dead-letter.js';
import type { Member, Membership } from '../../domain/deals/deal-chat.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import type { RawRecord } from '../ports/dead-letter-topic.js';
import type { TraceContext } from '../ports/tracer.js';
import { guid, guidFromBytes, id, missingOr, optionalId, readTime } from './dotnet-values.js';

export interface CrmRecord extends RawRecord {
  origin: Origin;
}

export type CrmEvent = { messageId: string; dealId: string } & (
  | { kind: 'document-requested'; request: DocumentRequest }
  | { kind: 'deal-created' | 'deal-members-changed'; membership: Membership }
);

export interface Reading {
  event: Result<CrmEvent>;
  /** Those that can be read, from an invalid record too. */
  ids: { messageId?: string; dealId?: string; documentId?: string };
  /** NaN when it is absent or not a number. */
  contractVersion: number;
  trace: TraceContext;
}

const maxMembers = 1000;

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const ifString = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

const lowerKeys = (value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key.toLowerCase(), each])) : value;

/** Half a surrogate pair cannot be stored as UTF-8. */
const wellFormed = (value: string): string => value.replace(/\p{Surrogate}/gu, '\uFFFD');

const text = (limit: number): z.ZodType<string> =>
  z
    .string(missingOr('must be a string'))
    .refine(
      (value) => value.length <= limit || (value.length <= limit * 2 && Array.from(value).length <= limit),
      `must be at most ${limit} characters`,
    )
    .transform(wellFormed);

/** An enum, by name or by number. Whatever it holds, it is no reason to refuse the event. */
const label = (value: unknown): string | null =>
  typeof value === 'string' || typeof value === 'number' ? wellFormed(String(value).trim().slice(0, 128)) : null;

const documentRequested = z.object({
  messageid: id,
  documentid: guid,
  dealid: guid,
  title: text(maxTitleLength).refine((title) => title.trim() !== '', 'is blank'),
  requestcomment: text(maxCommentLength).nullish(),
  targetparticipantuserid: optionalId,
  dueat: z.preprocess(readTime, z.number('must be a date such as 2027-01-10T10:00:00+03:00').nullable()),
});

const participant = z.object({ userid: id, role: z.unknown().optional() }, 'must be an object');

const membersGiven = z.object({
  messageid: id,
  dealid: guid,
  participants: z
    .array(z.preprocess(lowerKeys, participant), missingOr('must be a list'))
    .max(maxMembers, `must hold at most ${maxMembers}`),
});

const contractNames = [
  ...['MessageId', 'DocumentId', 'DealId', 'Title', 'RequestComment', 'TargetParticipantUserId', 'DueAt'],
  ...['Participants', 'UserId'],
];

function invalid({ issues: [issue] }: z.ZodError): Refused {
  const path = issue?.path.map((key) => contractNames.find((name) => name.toLowerCase() === key) ?? String(key));
  const field = path?.join('.');
  return refuse('invalid', invalidCode, `${field ?? 'The event'} ${issue?.message ?? 'is invalid'}`, { field });
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function readBody(value: Buffer | null): Result<Fields> {
  const unreadable = (cause: string): Refused => refuse('invalid', invalidCode, `The record ${cause}`);
  if (!value?.length) return unreadable('has no value');
  try {
    const body = lowerKeys(JSON.parse(utf8.decode(value)));
    return isObject(body) ? ok(body) : unreadable('is not a JSON object');
  } catch (error) {
    // The parser's own message would quote the record.
    return unreadable(error instanceof TypeError ? 'is not UTF-8' : 'is not JSON');
  }
}

/** What MassTransit and CloudEvents call them. */
const headerAliases: ReadonlyMap<string, string> = new Map([
  ['ceid', 'messageid'],
  ['cetime', 'occurredat'],
  ['mtactivityid', 'traceparent'],
]);

export function readHeaders(headers: RawRecord['headers']): Map<string, string> {
  const values = new Map<string, string>();
  for (const [given, bytes] of headers) {
    if (!bytes) continue;
    const plain = given.toLowerCase().replace(/^x-|[-_]/g, '');
    const name = headerAliases.get(plain) ?? plain;
    if (name !== plain && values.has(name)) continue;
    const value = bytes.toString();
    const binary = /[\p{C}\uFFFD]/u.test(value);
    if (!binary) values.set(name, value);
    else if (name === 'messageid' && bytes.length === 16) values.set(name, guidFromBytes(bytes));
  }
  return values;
}

/** The body wins over a header, so that an event keeps its id when it is also sent over HTTP. */
export function readRecord(kind: CrmEventKind, { origin, value, headers }: CrmRecord, arrivedAt: number): Reading {
  const body = readBody(value);
  const given = body.ok ? body.value : {};
  const inHeaders = readHeaders(headers);
  const envelope = (name: string): unknown => given[name] ?? inHeaders.get(name);
  const string = (name: string): string | undefined => ifString(envelope(name));

  const messageId = optionalId.safeParse(given.messageid).data ?? inHeaders.get('messageid') ?? given.messageid;
  const fields: Fields = { ...given, messageid: messageId };
  const occurredAt = readTime(envelope('occurredat'));
  const asOf = occurredAt === null || Number.isNaN(occurredAt) ? (origin.timestamp ?? arrivedAt) : occurredAt;
  const event = body.ok ? readEvent(kind, fields, asOf) : body;
  return {
    event,
    ids: event.ok ? idsOf(event.value) : legibleIds(kind, fields),
    contractVersion: Number(label(envelope('contractversion')) ?? NaN),
    trace: { traceparent: string('traceparent'), tracestate: string('tracestate') },
  };
}

const idsOf = (event: CrmEvent): Reading['ids'] => ({
  messageId: event.messageId,
  dealId: event.dealId,
  documentId: event.kind === 'document-requested' ? event.request.payload.documentId : undefined,
});

const legibleIds = (kind: CrmEventKind, fields: Fields): Reading['ids'] => ({
  messageId: id.safeParse(fields.messageid).data,
  dealId: guid.safeParse(fields.dealid).data,
  documentId: kind === 'document-requested' ? guid.safeParse(fields.documentid).data : undefined,
});

function readEvent(kind: CrmEventKind, fields: Fields, asOf: number): Result<CrmEvent> {
  if (kind === 'document-requested') {
    const { data, error } = documentRequested.safeParse({ ...fields, dueat: fields.dueat ?? null });
    if (error) return invalid(error);
    const { messageid: messageId, dealid: dealId } = data;
    const payload = {
      dealId,
      documentId: data.documentid,
      documentType: label(fields.documenttype) ?? 'Other',
      title: data.title,
      requestComment: data.requestcomment ?? null,
      dueAt: data.dueat === null ? null : Math.floor(data.dueat),
    };
    const request = { messageId, addresseeId: data.targetparticipantuserid ?? null, payload };
    return ok({ kind, messageId, dealId, request });
  }
  const { data, error } = membersGiven.safeParse(fields);
  if (error) return invalid(error);
  const members = new Map<string, Member>();
  for (const { userid: userId, role } of data.participants) members.set(userId, { userId, role: label(role) });
  const membership = { members: [...members.values()], asOf };
  return ok({ kind, messageId: data.messageid, dealId: data.dealid, membership });
}
