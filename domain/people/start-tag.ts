import type { ProfileChanges } from './profile.js';
import { checkTotals } from './subscriber-limits.js';
import type { Details } from './subscriber.js';

/** The custom field that keeps the first tag with which a person started a bot, so segments and texts can name it. */
export const startTagField = 'start_tag';

const inviteTokenLength = 43;

/** What follows `?start=` in a link to the bot is a tag, unless it has the form of a leader's invitation. */
export const isStartTag = (text: string): boolean => /^[\w-]{1,64}$/.test(text) && text.length !== inviteTokenLength;

/** The change that keeps a tag. It is none for someone who has one, or has no room, since /start must never fail. */
export function withStartTag(person: Details | undefined, tag: string | undefined): ProfileChanges {
  const fields = person?.fields ?? {};
  if (tag === undefined || Object.hasOwn(fields, startTagField)) return {};
  const added = { [startTagField]: tag };
  return checkTotals([], { ...fields, ...added }) ? {} : { fields: added };
}
