import { path } from '../lib/api.js';

/** The address of one conversation, or of the list alone, with the list's filters as they are now. */
export function inboxAddress(subscriberId?: string): string {
  const [, filters] = location.hash.split('?');
  return (subscriberId === undefined ? '#/inbox' : path`#/inbox/${subscriberId}`) + (filters ? `?${filters}` : '');
}
