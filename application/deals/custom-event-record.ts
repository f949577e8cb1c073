import { z } from 'zod';
import { invalidEventCode } from '../../domain/deals/dead-letter.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { limits } from '../../domain/people/subscriber-limits.js';
import { dataInput } from '../content/data-schema.js';
import { eventName } from '../sequences/event-schema.js';
import { type CrmRecord, readBody, readHeaders } from './crm-event.js';

/** A CRM's ids are often numbers. */
const id = z.union([z.string().min(1).max(limits.keyChars), z.int().transform(String)], 'expected an id');

const fields = z.object({ messageid: id.nullish(), subscriberid: id, name: eventName, data: dataInput.nullish() });

const spelt: Partial<Record<string, string>> = { messageid: 'messageId', subscriberid: 'subscriberId' };

export const invalid = (message: string): Refused => refuse('invalid', invalidEventCode, message);

export function readCustomEvent({ value }: CrmRecord): Result<z.output<typeof fields>> {
  const body = readBody(value);
  if (!body.ok) return invalid(body.refusal.message);
  const { data, error } = fields.safeParse(body.value);
  if (!error) return ok(data);
  // Only the first key is named, since those inside `data` are the record's own words.
  const key = String(error.issues[0]?.path[0]);
  return invalid(`${spelt[key] ?? key}: ${error.issues[0]?.message ?? 'is invalid'}`);
}

/** Whom a custom event is about, whatever else is wrong with it. */
export function subscriberNamedIn({ origin, value }: CrmRecord): string | undefined {
  const body = origin.kind === 'custom-event' ? readBody(value) : undefined;
  return body?.ok ? id.safeParse(body.value.subscriberid).data : undefined;
}

/** The id that its sender gave a custom event, whatever else is wrong with it. */
export function messageIdIn({ value, headers }: CrmRecord): string | undefined {
  const body = readBody(value);
  return (body.ok ? id.safeParse(body.value.messageid).data : undefined) ?? readHeaders(headers).get('messageid');
}
