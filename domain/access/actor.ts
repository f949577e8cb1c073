import type { Author } from '../kernel/envelope.js';
import { defaultSender } from '../kernel/sender.js';
import type { KeyScope, UserRole } from './roles.js';

/**
 * Who asks. The operator holds the API token or the shell, a user has signed in to the console, a key belongs to a
 * program, and a person is a subscriber talking to the bot.
 */
export type Actor =
  | { kind: 'operator' }
  | { kind: 'user'; id: string; role: UserRole }
  | { kind: 'key'; id: string; scopes: readonly KeyScope[] }
  /** `bot` names the one that they are talking to, if it is not the default. */
  | { kind: 'person'; id: string; admin: boolean; bot?: string };

export const operator: Actor = { kind: 'operator' };

export const actorFor = ({ id, role }: { id: string; role: UserRole }): Actor => ({ kind: 'user', id, role });

export function authorOf(actor: Actor): Author {
  if (actor.kind === 'operator') return { kind: 'key', id: 'operator' };
  return { kind: actor.kind === 'person' ? 'subscriber' : actor.kind, id: actor.id };
}

/** The subscriber behind an actor, if there is one. */
export const personIdOf = (actor: Actor): string | null => (actor.kind === 'person' ? actor.id : null);

/** The bot that a person's work goes through. Undefined for everyone else, who may name any. */
export const botOf = (actor: Actor): string | undefined =>
  actor.kind === 'person' ? (actor.bot ?? defaultSender) : undefined;
