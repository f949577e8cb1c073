import { delivery, parseChunkId } from '../../domain/delivery/delivery.js';
import type { Collection } from '../kernel/collection.js';
import { projection, upsert } from '../kernel/projection.js';

/** A job's deliveries in equal spans of time, from its first. The spans double whenever there would be too many. */
export interface PaceRow {
  id: string;
  from: number;
  spanMs: number;
  sent: number[];
}

export const paces: Collection<PaceRow> = { name: 'paces', group: 'reporting', fields: {}, indexes: [] };

export const maxSpans = 240;
const firstSpanMs = 1000;

const inPairs = (sent: number[]): number[] =>
  Array.from({ length: Math.ceil(sent.length / 2) }, (_, pair) => (sent[pair * 2] ?? 0) + (sent[pair * 2 + 1] ?? 0));

export function withDelivery(id: string, row: PaceRow | undefined, at: number): PaceRow {
  const from = row?.from ?? at - (at % firstSpanMs);
  let spanMs = row?.spanMs ?? firstSpanMs;
  let sent = row?.sent.slice() ?? [];
  while (at - from >= spanMs * maxSpans) [spanMs, sent] = [spanMs * 2, inPairs(sent)];
  // Another process's clock may be behind the one that recorded the first.
  const span = Math.max(0, Math.floor((at - from) / spanMs));
  while (sent.length < span) sent.push(0);
  sent[span] = (sent[span] ?? 0) + 1;
  return { id, from, spanMs, sent };
}

export const paceProjection = projection(delivery, {
  version: 'paces-2',
  collections: [paces],
  project(event, { id }) {
    if (event.type !== 'RecipientDelivered' && event.type !== 'DeliveryConfirmed') return [];
    const { job } = parseChunkId(id);
    return [upsert(paces, job, (row) => withDelivery(job, row, event.at))];
  },
});
