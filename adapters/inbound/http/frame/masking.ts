const emailAddress = /[^\s@<>()[\],;:'"/]{1,64}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){1,8}/gu;
/** A Telegram id or a phone number. Status codes, waits and counts of tries are shorter. */
const longNumber = /\d{5,}/g;
const mask = '[address]';

/** What an author wrote for all readers. An address in it is not a reader's. */
const written = new Set(['content', 'subject', 'html', 'text']);
/** Where a provider's own words are quoted. */
const quoting = new Set(['reason', 'detail']);

export const withoutEmails = (text: string): string => text.replace(emailAddress, mask);

/**
 * An answer for someone who may not see addresses. Their rights keep them from the routes about single people; this
 * catches the addresses that turn up in the others, as in a relay's refusal.
 */
export function withoutAddresses(value: unknown, key = ''): unknown {
  if (written.has(key)) return value;
  if (typeof value === 'string') {
    const masked = withoutEmails(value);
    return quoting.has(key) ? masked.replace(longNumber, mask) : masked;
  }
  if (Array.isArray(value)) return value.map((item) => withoutAddresses(item, key));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, withoutAddresses(part, name)]));
}
