import { z } from 'zod';
import { operator } from '../../domain/access/actor.js';
import { invalidEventCode } from '../../domain/deals/dead-letter.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { limits } from '../../domain/people/subscriber-limits.js';
import { dataInput } from '../content/data-schema.js';
import { loadPerson } from '../people/person-stream.js';
import { digest } from '../runtime/tokens.js';
import { recordCustomEvent } from '../sequences/custom-events.js';
import { eventName } from '../sequences/event-schema.js';
import { type CrmRecord, readBody, readHeaders } from './crm-event.js';
import type { Desk } from './desk.js';
import { fingerprint } from './kept-records.js';

/** A CRM's ids are often numbers. */
const id = z.union([z.string().min(1).max(limits.keyChars), z.int().transform(String)], 'expected an id');

const fields = z.object({ messageid: id.nullish(), subscriberid: id, name: eventName, data: dataInput.nullish() });

const spelt: Partial<Record<string, string>> = { messageid: 'messageId', subscriberid: 'subscriberId' };

const invalid = (message: string): Refused => refuse('invalid', invalidEventCode, message);

/**
 * Takes a record of the custom events' topic. Without a `messageId`, only a redelivery of the very record counts as a
 * repeat. An event about an erased person is dropped, since a dead letter would keep its data.
 */
export async function takeCustomEvent(
  { app, inTurn }: Desk,
  record: CrmRecord,
): Promise<Result<'applied' | 'skipped-duplicate' | 'dropped'>> {
  const body = readBody(record.value);
  if (!body.ok) return invalid(body.refusal.message);
  const { data: told, error } = fields.safeParse(body.value);
  if (error) {
    // Only the first key is named, since those inside `data` are the record's own words.
    const key = String(error.issues[0]?.path[0]);
    return invalid(`${spelt[key] ?? key}: ${error.issues[0]?.message ?? 'is invalid'}`);
  }
  const { subscriberid: subscriberId, name, data } = told;
  const messageId = told.messageid ?? readHeaders(record.headers).get('messageid') ?? fingerprint(record);
  return inTurn(subscriberId, async () => {
    const eventId = digest((await app.installation()).sign, 'custom-event', messageId, 32);
    const taken = await recordCustomEvent(app, operator, eventId, { subscriberId, name, data: data ?? {} });
    if (taken.ok) return ok(taken.value.repeated ? 'skipped-duplicate' : 'applied');
    const isErased = (await loadPerson(app, subscriberId)).state === 'erased';
    return isErased ? ok('dropped') : invalid('subscriberId: there is no such subscriber');
  });
}
