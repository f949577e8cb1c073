import type { Filter } from '../../projections/kernel/collection.js';
import { notDeleted, placedBetween, type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';

/** From `from`, and before `until`. */
export interface Period {
  from: number;
  until: number;
}

const namesShown = 10;

const joinedIn = (leaderId: string, { from, until }: Period): Filter => [
  placedBetween(leaderId, from, until),
  notDeleted,
];

/** Those who came into a leader's team in that time, other than from a file, and are still in it. */
export const countNewcomers = (app: App, leaderId: string, period: Period): Promise<number> =>
  app.documents.count(subscribers, joinedIn(leaderId, period));

export const someNewcomers = (app: App, leaderId: string, period: Period): Promise<SubscriberRow[]> =>
  app.documents.find(subscribers, { where: joinedIn(leaderId, period), orderBy: 'joinKey', limit: namesShown });
