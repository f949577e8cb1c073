import type { Session } from './types.js';

export type Action = Session['rights'][number];

let held: readonly Action[] = [];

/** They last as long as the session, since a change of role ends it. */
export function holdRights(rights: readonly Action[]): void {
  held = rights;
}

/** For hiding what the service would refuse: `{may('change lists') && <NewList />}`. */
export const may = (action: Action): boolean => held.includes(action);
