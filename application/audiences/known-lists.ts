import type { Audience } from '../../domain/audiences/audience.js';
import { refuse, type Refused } from '../../domain/kernel/result.js';
import { hasAny } from '../../projections/kernel/page.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { findList, listKeysOf } from '../people/list-names.js';
import type { App } from '../runtime/app.js';

/** Rows hold the lists' keys, and an audience from outside may give their titles. */
export async function withListKeys(app: App, audience: Audience): Promise<Audience> {
  return {
    ...audience,
    ...('lists' in audience && { lists: await listKeysOf(app, audience.lists) }),
    ...(audience.excludeLists && { excludeLists: await listKeysOf(app, audience.excludeLists) }),
  };
}

/** A restored store may hold members of a list that has no record of its own. */
const hasMembers = ({ documents }: App, key: string): Promise<boolean> =>
  hasAny(documents, subscribers, { where: [{ field: 'lists', in: [key] }], orderBy: 'joinKey' });

/** A slip in a list's name would leave its members out in silence, or send to those who were to be spared. */
export async function unknownList(app: App, audience: Audience): Promise<Refused | undefined> {
  const named = { lists: 'lists' in audience ? audience.lists : [], excludeLists: audience.excludeLists ?? [] };
  for (const [key, names] of Object.entries(named)) {
    for (const name of names) {
      if ((await findList(app, name)) || (await hasMembers(app, name))) continue;
      return refuse('invalid', 'list-not-found', `There is no list named "${name}"`, { field: `audience.${key}` });
    }
  }
  return undefined;
}
