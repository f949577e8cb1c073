import { refuse, type Refused } from '../kernel/result.js';
import {
  administrator,
  type CurrentActor,
  type Ground,
  leader,
  leadingOwner,
  owner,
  type Subject,
  subscriber,
  theirLeader,
} from './grounds.js';
import { type KeyScope, reaches, type UserRole } from './roles.js';

/** The code of each refusal that a person can get, and how its message names those who may. */
const refusals = {
  'operator-only': 'the operator',
  'admin-only': 'an administrator',
  'not-yourself': 'the person themselves',
  'not-a-leader': 'a leader',
  'not-own-structure': 'its own leader',
  'not-joined': 'someone who has pressed /start',
};

interface Right {
  /** The least role that has it. The operator is an administrator. Null leaves it to people in the bot. */
  role: UserRole | null;
  /** The scopes that have it besides `admin`. Any one is enough. */
  scopes: readonly KeyScope[];
  /** Which people in the bot have it. Any one is enough. */
  grounds: readonly Ground[];
  otherwise: keyof typeof refusals;
}

const to = (
  role: Right['role'],
  scopes: Right['scopes'] = [],
  grounds: Right['grounds'] = [],
  otherwise: Right['otherwise'] = 'operator-only',
): Right => ({ role, scopes, grounds, otherwise });

const everyScope = ['read', 'messages', 'people', 'broadcasts', 'deals'] as const;

const rights = {
  'see who they are': to('viewer', everyScope),
  'see addresses': to('editor', everyScope),
  'manage users': to('admin'),
  'manage keys': to('admin'),
  'read the audit trail': to('admin'),
  // Whoever forwards an update can speak as anyone in the bot.
  'forward Telegram updates': to('admin'),

  'see a subscriber': to('editor', ['read', 'people'], [administrator, owner, theirLeader], 'not-own-structure'),
  'list subscribers': to('editor', ['read', 'people'], [administrator, theirLeader], 'not-own-structure'),
  'change a subscriber': to('editor', ['people'], [owner], 'not-yourself'),
  'erase a subscriber': to('admin', [], [owner], 'not-yourself'),
  'restore a withdrawn consent': to(null, [], [owner], 'not-yourself'),
  "set a subscriber's place, lists and fields": to('editor', ['people']),
  'delete a subscriber': to('editor', ['people']),
  'merge subscribers': to('admin', ['people']),
  'move a team': to('admin', ['people']),
  'lift a suppression': to('admin', ['people']),
  'judge a run of dead addresses': to('editor', ['broadcasts']),
  "read a subscriber's history": to('editor', ['read', 'people']),
  "read all of a subscriber's data": to('admin'),
  'look subscribers up': to('viewer', ['read', 'people']),
  'import subscribers': to('admin', ['people']),
  'export subscribers': to('admin'),
  'list fields': to('viewer', ['read', 'people', 'broadcasts']),
  "list a field's values": to('editor', ['read', 'people']),
  'hide fields': to('editor', ['people']),
  'read lists': to('viewer', ['read', 'people', 'broadcasts']),
  'change lists': to('editor', ['people']),
  'read segments': to('viewer', ['read', 'people', 'broadcasts']),
  'change segments': to('editor', ['people', 'broadcasts']),
  'read source policies': to('viewer', ['read', 'people']),
  'change source policies': to('admin'),
  'read the policy': to('viewer', ['read', 'broadcasts']),
  'change the policy': to('admin'),

  'appoint a leader': to('admin', ['people'], [administrator], 'admin-only'),
  'list leaders': to('viewer', ['read', 'people']),
  'suspend a leader': to('admin'),
  "read a bot's settings": to('viewer', ['read']),
  "change a bot's settings": to('admin'),
  "use the administrators' commands": to(null, [], [administrator], 'admin-only'),
  'lead a structure': to(null, [], [leader], 'not-a-leader'),
  'look over a structure': to(
    'viewer',
    ['read', 'people', 'broadcasts'],
    [administrator, theirLeader],
    'not-own-structure',
  ),
  'write to a structure': to('editor', ['broadcasts'], [theirLeader], 'not-own-structure'),

  'list files': to('viewer', ['read', 'messages', 'broadcasts']),
  'upload files': to('editor', ['messages', 'broadcasts']),
  'read templates': to('viewer', ['read', 'messages', 'broadcasts']),
  'manage templates': to('editor', ['broadcasts']),
  'read the brand': to('viewer', ['read', 'messages', 'broadcasts']),
  'change the brand': to('admin'),
  'preview content': to('editor', ['broadcasts']),

  'see every broadcast': to('viewer', ['read', 'broadcasts']),
  'see a broadcast': to('viewer', ['read', 'broadcasts'], [owner], 'not-yourself'),
  'see who got a broadcast': to('editor', ['read', 'broadcasts'], [owner], 'not-yourself'),
  'export a ledger': to('admin'),
  'stop a broadcast': to('editor', ['broadcasts'], [owner], 'not-yourself'),
  'go on with a broadcast': to('editor', ['broadcasts'], [leadingOwner], 'not-a-leader'),
  'approve a broadcast': to('admin', [], [administrator], 'admin-only'),
  'choose the category, the priority or paid sending': to('editor', ['broadcasts']),

  'read single messages': to('editor', ['read', 'messages']),
  'handle single messages': to('editor', ['messages']),

  'read the inbox': to('editor', ['read', 'messages']),
  'answer in the inbox': to('editor', ['messages']),
  "answer a partner's reply": to(null, [], [theirLeader], 'not-own-structure'),
  'write answer buttons in the bot': to(null, [], [administrator, leader], 'not-a-leader'),

  'read sequences': to('viewer', ['read', 'broadcasts']),
  'see who is in a sequence': to('editor', ['read', 'broadcasts', 'people']),
  'change sequences': to('editor', ['broadcasts']),
  'send custom events': to('editor', ['people']),

  'write posts': to(null, [], [subscriber], 'not-joined'),
  'see every post': to('viewer', ['read', 'broadcasts']),
  "post without Telegram's word": to('editor', ['broadcasts']),
  "answer for others' posts": to('editor', ['broadcasts'], [administrator], 'admin-only'),
  'list every chat': to('viewer', ['read', 'broadcasts']),

  'list deals': to('editor', ['read', 'deals']),
  "see a deal's members": to('editor', ['read', 'deals']),
  'send CRM events': to('admin', ['deals']),
  "close a document's cards": to('editor', ['deals']),
  'issue member tokens': to('admin', ['deals']),
  'read deal chats without a member token': to('editor', ['read', 'deals']),
  'list parked requests': to('editor', ['read', 'deals']),
  'list dead letters': to('editor', ['read', 'deals']),
  'handle dead letters': to('admin', ['deals']),

  'manage webhooks': to('admin'),
  'read the feed': to('editor', ['read']),

  'read reports': to('viewer', ['read']),
  'see the overview': to('viewer', ['read']),
  'list senders': to('viewer', everyScope),
  'see the queue': to('viewer', ['read', 'broadcasts']),
  'list reactors': to('viewer', ['read']),
  'manage reactors': to('admin'),
} satisfies Record<string, Right>;

export type Action = keyof typeof rights;

export const actions = Object.keys(rights) as Action[];

/** The least role and every scope that has a right. */
export function holdersOf(action: Action): Pick<Right, 'role' | 'scopes'> {
  const { role, scopes } = rights[action];
  return { role, scopes: role === null ? [] : [...scopes, 'admin'] };
}

/** `if (!may(actor, 'change lists')) return forbidden('change lists');` */
export function may(actor: CurrentActor, action: Action, subject: Subject = {}): boolean {
  const { role, grounds } = rights[action];
  switch (actor.kind) {
    case 'operator':
      return role !== null;
    case 'user':
      return role !== null && reaches(actor.role, role);
    case 'key':
      return holdersOf(action).scopes.some((scope) => actor.scopes.includes(scope));
    case 'person':
      return grounds.some((ground) => ground(actor, subject));
  }
}

const roleHolders = { viewer: 'a user', editor: 'an editor or an administrator', admin: 'an administrator' };

/** Given a user or a key, it says which role or scope they lack. */
export function forbidden(action: Action, actor?: CurrentActor): Refused {
  const { role, scopes } = holdersOf(action);
  if (role !== null && actor?.kind === 'user') {
    return refuse('forbidden', 'outside-role', `Only ${roleHolders[role]} may ${action}`, { details: { role } });
  }
  if (role !== null && actor?.kind === 'key') {
    return refuse('forbidden', 'outside-scope', `A key needs the scope ${scopes.join(' or ')} to ${action}`);
  }
  const { otherwise } = rights[action];
  return refuse('forbidden', otherwise, `Only ${refusals[otherwise]} may ${action}`);
}
