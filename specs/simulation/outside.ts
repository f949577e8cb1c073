import type { Dispatch, Outcome } from '../../application/ports/channel.js';
import type { Clock } from '../../application/ports/clock.js';
import type { Answer, History } from './history.js';

export type LaneId = string;

/** One request, as its provider saw it. */
export interface Arrival {
  lane: LaneId;
  type: Dispatch['operation']['type'];
  address: string;
  /** Read from the text, or from the message that it amends. */
  job: string;
  version: number;
  weight: number;
  paid: boolean;
  at: number;
  answer: Answer | 'delivered';
  /** It took effect, whatever the sender was told. */
  received: boolean;
  node: number;
  leftAt: number;
  /** When the node had the answer. */
  heardAt: number;
  /** The node froze between its last check and the socket. */
  stalled: boolean;
}

/** What lies in someone's chat or mailbox. */
export interface Copy {
  id: number;
  address: string;
  job: string;
  version: number;
  deleted: boolean;
}

export const retryAfterMs = 1000;
export const textOf = (job: string, version: number) => `${job} version ${version}`;
export const groupOf = (chat: number) => -100 - chat;
export const supergroupOf = (address: string) => String(Number(address) - 1000);

const outcomes: Record<Exclude<Answer, 'moved'>, Outcome> = {
  gone: { kind: 'gone', reason: { code: 'other', detail: 'Blocked' }, doubtful: false },
  'unknown-chat': { kind: 'gone', reason: { code: 'other', detail: 'No such chat' }, doubtful: true },
  rejected: { kind: 'rejected', reason: { code: 'other', detail: 'Too long' }, explained: true },
  unexplained: { kind: 'rejected', reason: { code: 'other', detail: 'Bad Request' }, explained: false },
  'slow-down': { kind: 'slow-down', reason: { code: 'other', detail: 'Too Many Requests' }, retryAfterMs },
  'slow-down-for-one': {
    kind: 'slow-down',
    reason: { code: 'other', detail: 'Mailbox busy' },
    retryAfterMs,
    recipientOnly: true,
  },
  'not-sent': { kind: 'not-sent', reason: { code: 'other', detail: 'Connection refused' } },
  'content-refused': { kind: 'content-refused', reason: { code: 'other', detail: 'Wrong file identifier' } },
  'reply-lost': { kind: 'in-doubt', reason: { code: 'other', detail: 'Timed out' } },
  'request-lost': { kind: 'in-doubt', reason: { code: 'other', detail: 'Bad Gateway' } },
};

interface Spell {
  answer: Answer;
  /** Everyone, when undefined. */
  addresses?: string[];
  /** Only for these jobs, when defined. */
  jobs?: string[];
  probeFails: boolean;
  until: number;
}

/** Telegram and the mail relay. They keep the truth about who got what. */
export function simulatedOutside(clock: Clock, history: History, reached: Set<string>) {
  const arrivals: Arrival[] = [];
  const copies: Copy[] = [];
  const troubles = { script: [...history.answers], spells: [] as Spell[] };
  const spells = () => troubles.spells.filter(({ until }) => until > clock.elapsed());

  function answerTo({ address, operation }: Dispatch, job: string): Arrival['answer'] {
    const strikes = ({ addresses, jobs }: Spell) =>
      (addresses?.includes(address) ?? true) && (jobs?.includes(job) ?? true);
    const answer = spells().find(strikes)?.answer;
    const chosen = answer ?? troubles.script.shift() ?? 'delivered';
    const mayMove = operation.type === 'telegram-send' && Number(address) < 0 && Number(address) > -1000;
    return chosen === 'moved' && !mayMove ? 'delivered' : chosen;
  }

  function receive(lane: LaneId, dispatch: Dispatch, sender: Pick<Arrival, 'node' | 'leftAt' | 'stalled'>) {
    const { address, operation, weight, paid } = dispatch;
    const { type } = operation;
    const text =
      'letter' in operation ? operation.letter().subject : 'content' in operation ? operation.content.text : '';
    const [named = '', , number = '0'] = (text ?? '').split(' ');
    const version = Number(number);
    const ids =
      'messageIds' in operation ? operation.messageIds : [Number('messageId' in operation && operation.messageId)];
    const isSend = type === 'telegram-send' || type === 'mail-send';
    const amended = isSend ? undefined : copies.find((copy) => copy.id === ids[0] && copy.address === address);
    const answer = answerTo(dispatch, named);
    const received = answer === 'delivered' || answer === 'reply-lost';
    const job = isSend ? named : !named || named === amended?.job ? (amended?.job ?? '') : '';
    const facts = { lane, type, address, job, version, weight, paid, answer, received };
    const arrival: Arrival = { ...facts, ...sender, at: clock.elapsed(), heardAt: Infinity };
    arrivals.push(arrival);

    const id = arrivals.length;
    if (received && isSend) copies.push({ id, address, job, version, deleted: false });
    if (received && amended && type === 'telegram-edit') amended.version = version;
    if (received && amended && type === 'telegram-delete') amended.deleted = true;
    const outcome: Outcome =
      answer === 'delivered'
        ? { kind: 'delivered', messageIds: isSend ? [id] : [] }
        : answer === 'moved'
          ? { kind: 'moved', address: supergroupOf(address) }
          : outcomes[answer];
    return { arrival, outcome };
  }

  function probe() {
    if (!spells().some(({ probeFails, addresses }) => probeFails && !addresses)) return { up: true } as const;
    reached.add('provider: probe failed');
    return { up: false, reason: { code: 'other', detail: 'Connection refused' } } as const;
  }

  return { arrivals, copies, troubles, receive, probe };
}
