import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { Category } from '../people/consent.js';
import type { MailSource } from './mail-content.js';

/** One version of a campaign as it went out, with nobody's values in it. */
export interface WebCopy {
  source: MailSource;
  category: Category;
  tracking: { opens: boolean; clicks: boolean };
}

export interface WebCopyStored {
  type: 'WebCopyStored';
  copy: WebCopy;
}

/** What a mail's browser link shows. Its id is a hash of it, so no later change alters a page that was linked to. */
export const webCopy: Aggregate<WebCopy | undefined, WebCopyStored> = {
  prefix: 'webcopy',
  initial: undefined,
  evolve: (_, { copy }) => copy,
};

export const storeWebCopy = (stored: WebCopy | undefined, copy: WebCopy): Decision<WebCopyStored> =>
  stored ? emit() : emit({ type: 'WebCopyStored', copy });
