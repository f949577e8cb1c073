import { authorOf, operator } from '../../domain/access/actor.js';
import type { Author } from '../../domain/kernel/envelope.js';
import { currentKeys, currentUsers } from '../access/rosters.js';
import type { App } from '../runtime/app.js';
import { getPerson } from './same-person.js';

export interface NamedAuthor {
  kind: Author['kind'];
  id: string;
  /** As it is now. Someone who was erased has none. */
  name: string | null;
}

export const operatorAuthor = authorOf(operator);

export async function nameAuthor(app: App, author: Author): Promise<NamedAuthor> {
  if (author.kind === 'system') return { kind: 'system', id: 'system', name: 'Vestnik' };
  return { kind: author.kind, id: author.id, name: await nameOf(app, author.kind, author.id) };
}

/** Null for a type of thing that is no author. */
export async function nameOf(app: App, type: string, id: string): Promise<string | null> {
  if (type === 'subscriber') return (await getPerson(app, id))?.name ?? null;
  if (type === 'key') return id === 'operator' ? 'Operator' : ((await currentKeys(app)).get(id)?.name ?? null);
  const user = type === 'user' ? (await currentUsers(app)).get(id) : undefined;
  return user ? (user.name ?? user.login) : null;
}
