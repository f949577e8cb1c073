import type { Body, Subscriber } from '../lib/types.js';

type Request = Body<'POST /subscribers'>;
type Status = NonNullable<Request['status']>;

const texts = ['name', 'email', 'username', 'timezone', 'leaderId', 'source'] as const;

/** Each custom field is a part of its own, so that two people can change different ones at once. */
export interface PersonForm
  extends Record<(typeof texts)[number] | 'telegramId', string>, Pick<Subscriber, 'role' | 'funnelStage' | 'status'> {
  /** Lists are held as changes, since the person may join or leave one while the form is open. */
  joined: string[];
  removed: string[];
  [field: `field:${string}`]: string;
}

export const formOf = (person: Subscriber): PersonForm => ({
  ...(Object.fromEntries(texts.map((name) => [name, person[name] ?? ''])) as Record<(typeof texts)[number], string>),
  telegramId: String(person.telegramId ?? ''),
  ...{ role: person.role, funnelStage: person.funnelStage, status: person.status, joined: [], removed: [] },
  ...Object.fromEntries(Object.entries(person.fields).map(([name, value]) => [`field:${name}`, String(value)])),
});

export const fieldsIn = (form: Partial<PersonForm>): [name: string, value: string][] =>
  Object.entries(form).flatMap(([part, value]): [string, string][] =>
    part.startsWith('field:') ? [[part.slice('field:'.length), value as string]] : [],
  );

export const listsOf = ({ lists }: Subscriber, { joined = [], removed = [] }: Partial<PersonForm>): string[] =>
  [...new Set([...lists, ...joined])].filter((key) => !removed.includes(key));

/** Consent and a working address come back by their own actions, so no status is offered that would not take. */
export function statusesFor({ status, email }: Subscriber): Subscriber['status'][] {
  if (status === 'deleted') return ['deleted', 'active'];
  if (status === 'unsubscribed') return ['unsubscribed', 'deleted'];
  if (status === 'bounced') return ['bounced', 'unsubscribed', 'deleted'];
  return [
    ...new Set([
      status,
      'active',
      'unsubscribed',
      ...(email ? (['unconfirmed', 'bounced'] as const) : []),
      'deleted',
    ] as const),
  ];
}

/** A field that held a number or a yes or no keeps its type, while what is typed reads as one. */
function valueOf(typed: string, before: unknown): string | number | boolean | null {
  if (typed === '') return null;
  if (typeof before === 'number' && String(Number(typed)) === typed) return Number(typed);
  return typeof before === 'boolean' && /^(true|false)$/.test(typed) ? typed === 'true' : typed;
}

/** Only what was changed, so that it undoes nothing that happened meanwhile. */
export function requestOf(current: Subscriber, changes: Partial<PersonForm>): Request {
  const { role, funnelStage, status, telegramId, joined, removed } = changes;
  const request: Request = { id: current.id, role, funnelStage, status: status as Status | undefined };
  for (const name of texts) if (changes[name] !== undefined) request[name] = changes[name].trim() || null;
  // What is no number goes as 0, which the API refuses; NaN would go as null, and clear the id.
  if (telegramId !== undefined) request.telegramId = telegramId.trim() === '' ? null : Number(telegramId) || 0;
  if (joined ?? removed) request.lists = listsOf(current, changes);
  request.fields = Object.fromEntries(
    fieldsIn(changes).map(([name, typed]) => [name, valueOf(typed, current.fields[name])]),
  );
  return request;
}
