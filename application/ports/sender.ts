import type { SenderId } from '../../domain/kernel/sender.js';
import type { ChatDirectory, Lookup } from './chat-directory.js';

/** A bot or a relay that this process's settings declare. */
export interface Sender extends SenderId {
  /** What a bot can tell about channels and groups. */
  chats?: () => Promise<ChatDirectory | undefined>;
  /** A file that a bot was sent. `none` when Telegram will not give it, as when it is too large. */
  download?: (fileId: string) => Promise<Lookup<Buffer>>;
}
