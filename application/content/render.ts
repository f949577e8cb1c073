import type { MessageData } from '../../domain/content/message-data.js';
import type { Result } from '../../domain/kernel/result.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import type { Dispatch } from '../ports/channel.js';

/** A person, with the data that came with the message to them, if any did. */
export type Addressee = SubscriberRow & { data?: MessageData };

/** Makes one person's copy. `order` is their place in the ledger. */
export type Render = (person: Addressee, order: string) => Result<Dispatch>;
