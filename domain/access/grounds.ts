import type { Actor } from './actor.js';

/** An actor as they are at the time of the act. A person whose role was not looked up counts as no leader. */
export type CurrentActor = Actor & { leader?: boolean };

/** What the rights need to know of the thing that is acted on. */
export interface Subject {
  /** The person that it is, or who wrote it. */
  ownerId?: string | null;
  /** The leaders in whose structure it lies. */
  leaderIds?: readonly string[];
}

/** Why a person in the bot may do something. */
export type Ground = (person: Extract<CurrentActor, { kind: 'person' }>, subject: Subject) => boolean;

export const administrator: Ground = ({ admin }) => admin;
export const subscriber: Ground = ({ id }) => id !== '';
export const owner: Ground = ({ id }, { ownerId }) => id === ownerId;
export const leader: Ground = (person) => person.leader === true;
export const theirLeader: Ground = (person, subject) =>
  leader(person, subject) && subject.leaderIds?.includes(person.id) === true;
export const leadingOwner: Ground = (person, subject) => leader(person, subject) && owner(person, subject);
