import { operator } from '../../domain/access/actor.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { loadPerson } from '../people/person-stream.js';
import { digest } from '../runtime/tokens.js';
import { recordCustomEvent } from '../sequences/custom-events.js';
import type { CrmRecord } from './crm-event.js';
import { invalid, messageIdIn, readCustomEvent, subscriberNamedIn } from './custom-event-record.js';
import type { Desk } from './desk.js';
import { fingerprint } from './kept-records.js';

type Taken = Promise<Result<'applied' | 'skipped-duplicate' | 'dropped'>>;

/** Takes a record of the custom events' topic. One about an erased person is dropped, even if it is invalid. */
export async function takeCustomEvent(desk: Desk, record: CrmRecord): Taken {
  const taken = await take(desk, record);
  const named = taken.ok ? undefined : subscriberNamedIn(record);
  return named !== undefined && (await loadPerson(desk.app, named)).state === 'erased' ? ok('dropped') : taken;
}

/** Without a `messageId`, only a redelivery of the very record counts as a repeat. */
async function take({ app, inTurn }: Desk, record: CrmRecord): Taken {
  const told = readCustomEvent(record);
  if (!told.ok) return told;
  const { subscriberid: subscriberId, name, data } = told.value;
  const messageId = messageIdIn(record) ?? fingerprint(record);
  return inTurn(subscriberId, async () => {
    const eventId = digest((await app.installation()).sign, 'custom-event', messageId, 32);
    const taken = await recordCustomEvent(app, operator, eventId, { subscriberId, name, data: data ?? {} });
    if (!taken.ok) return invalid('subscriberId: there is no such subscriber');
    return ok(taken.value.repeated ? 'skipped-duplicate' : 'applied');
  });
}
