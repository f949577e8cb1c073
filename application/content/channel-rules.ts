import type { z } from 'zod';
import type { Link } from '../../domain/content/link.js';
import type { Content } from '../../domain/content/mail-content.js';
import type { ExpectedData } from '../../domain/content/message-data.js';
import type { Manner } from '../../domain/content/telegram-content.js';
import { refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import type { Category } from '../../domain/people/consent.js';
import type { Dispatch } from '../ports/channel.js';
import type { App } from '../runtime/app.js';
import type { Addressee, Render } from './render.js';

/** What a broadcast says to everyone. */
export interface Mailing extends Manner {
  sender?: string;
  content: Content;
  category: Category;
  paid: boolean;
  tracking: { opens: boolean; clicks: boolean };
}

/** What a single message says to its one reader. `order` is their place in its ledger. */
export interface Single extends Manner {
  content: Content;
  category: Category | null;
  person: Addressee;
  job: string;
  order: string;
}

/** All that differs between channels in how content is read, accepted and rendered. */
export interface ChannelRules<Given = unknown> {
  /** How the API takes the content of a broadcast, and of a single message. */
  schemas: { broadcast: z.ZodType<Given>; single: z.ZodType<Content> };
  /** A plainer refusal than the schema's, for what was evidently written for another channel. */
  misplaced?(given: object): Refused | undefined;
  /** Fills in what a broadcast's content only names, such as a template. */
  resolve(app: App, given: Given): Promise<Result<Content>>;
  /** `coming` names custom fields that its readers will have by then, though nobody may have them yet. */
  accept(
    app: App,
    wanted: Pick<Mailing, 'content' | 'paid'> & { data?: ExpectedData; coming?: string[] },
  ): Promise<Result<null>>;
  /** What the settings lack to send it. */
  lacks(app: App, mailing: Mailing): Refused | undefined;
  /** The links that could be tracked. */
  links(app: App, content: Content): Promise<Link[]>;
  /** Does, once for each version of the content, the work that all its copies share. */
  renderer(app: App, job: string, mailing: Mailing): Promise<Result<Render>>;
  renderSingle(app: App, single: Single): Promise<Result<Dispatch>>;
}

export const ofAnotherChannel = (message: string, field = 'content'): Refused =>
  refuse('invalid', 'content-of-another-channel', message, { field });
