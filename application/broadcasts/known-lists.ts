import type { Audience } from '../../domain/audience.js';
import { refuse, type Refused } from '../../domain/result.js';
import { hasAny } from '../../projections/page.js';
import { subscribers } from '../../projections/subscribers.js';
import type { App } from '../app.js';
import { findList } from '../lists/names.js';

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
