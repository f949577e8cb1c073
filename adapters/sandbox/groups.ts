import type { BotStatus, ChatState } from './chats.js';
import { changeBotStatus, userById } from './members.js';
import type { Chat, Update, User } from './types.js';
import type { World } from './world.js';

export interface GroupOptions {
  id: number;
  type: 'channel' | 'group' | 'supergroup';
  title: string;
  username?: string;
  /** True unless given. Otherwise the bot is a plain member of a group, and outside a channel. */
  botIsAdmin?: boolean;
  /** User ids; the first is the creator. */
  admins?: number[];
  forum?: boolean;
}

/** A group or channel. Changes to the bot's status come from `byUserId`, or else from the creator. */
export interface Group {
  readonly id: number;
  promoteBot(byUserId?: number): Update;
  demoteBot(byUserId?: number): Update;
  kickBot(byUserId?: number): Update;
  setAdmins(userIds: number[]): void;
  /** Upgrades a group and returns the supergroup. Requests to the old id are refused with the new one. */
  migrate(supergroupId: number): Group;
}

export function addGroup(world: World, options: GroupOptions): Group {
  const { id, type, title, username, botIsAdmin = true, admins = [], forum } = options;
  if (!Number.isSafeInteger(id) || id >= 0) throw new Error(`A ${type}'s id must be a negative integer, not ${id}`);
  if (world.chats.get(id)) throw new Error(`Chat ${id} exists already`);
  const info: Chat = { id, type, title, ...(username && { username }), ...(forum && { is_forum: true }) };
  const ordinary = type === 'channel' ? 'left' : 'member';
  const chat: ChatState = { info, botStatus: botIsAdmin ? 'administrator' : ordinary, admins, messages: new Map() };
  world.chats.add(chat);

  const actor = (userId?: number): User => userById(world, userId ?? chat.admins?.[0] ?? 1);
  const makeBot = (status: BotStatus) => (byUserId?: number) => changeBotStatus(world, chat, status, actor(byUserId));

  return {
    id,
    promoteBot: makeBot('administrator'),
    demoteBot: makeBot('member'),
    kickBot: makeBot('kicked'),
    setAdmins(userIds) {
      chat.admins = userIds;
    },
    migrate(supergroupId) {
      if (type !== 'group') throw new Error(`Only a group can become a supergroup, and ${id} is a ${type}`);
      const inherited = { admins: chat.admins, botIsAdmin: chat.botStatus === 'administrator' };
      const supergroup = addGroup(world, { ...options, ...inherited, id: supergroupId, type: 'supergroup' });
      chat.migratedTo = supergroupId;
      world.updates.publish({ message: world.chats.post(chat, actor(), { migrate_to_chat_id: supergroupId }).message });
      return supergroup;
    },
  };
}
