import { categories } from '../domain/audience.js';
import { consentOf } from '../domain/consent.js';
import { blankDetails, changesIn, type Details, evolveDetails, subscriber } from '../domain/subscriber.js';
import { type Change, projection, upsert } from './projection.js';
import { fieldNames, fieldTerm, reachOf, type SubscriberRow, subscribers } from './subscribers.js';

export const subscriberProjection = projection(subscriber, {
  version: 'subscribers-1',
  collections: [subscribers, fieldNames],
  project(event, { id }) {
    if (event.type === 'SubscriberErased') {
      return [upsert(subscribers, id, () => erasedRow(id, event.joinKey)), ...event.fieldNames.map(keepName)];
    }
    return [
      upsert(subscribers, id, (row) => subscriberRow(id, evolveDetails<Details>(row ?? blankDetails, event))),
      ...Object.keys(changesIn(event).fields ?? {}).map(keepName),
    ];
  },
});

const keepName = (name: string): Change => upsert(fieldNames, name, (row) => (row ? undefined : { id: name }));

const erasedRow = (id: string, joinKey: string): SubscriberRow => ({
  ...subscriberRow(id, { ...blankDetails, joinKey }),
  erased: true,
  consent: { marketing: false, urgent: false, digest: false, report: false },
});

export function subscriberRow(id: string, details: Details): SubscriberRow {
  const { joinKey, name, telegramId, email, language, role, leaderId, magnetParentId, funnelStage } = details;
  const { activeAt, source, lists, fields, answers, unreachableAt } = details;
  const consent = consentOf(answers);
  const reachability = {
    telegram: telegramId !== null && unreachableAt.telegram === undefined,
    email: email !== null && unreachableAt.email === undefined,
  };
  return {
    id,
    joinKey,
    erased: false,
    name,
    telegramId,
    email,
    language,
    role,
    leaderId,
    magnetParentId,
    funnelStage,
    activeAt,
    source,
    lists,
    fields,
    answers,
    unreachableAt,
    consent,
    reachability,
    leaders: [...new Set([leaderId, magnetParentId])].filter(
      (leader): leader is string => leader !== null && leader !== id,
    ),
    terms: Object.entries(fields).map(([field, value]) => fieldTerm(field, value)),
    telegramReach: reachability.telegram ? reachOf(categories.filter((category) => consent[category])) : 0,
  };
}
