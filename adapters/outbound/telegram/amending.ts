import type { Outcome } from '../../../application/ports/channel.js';
import type { TelegramOperation } from '../../../application/ports/telegram-operation.js';
import type { Answer } from './call.js';
import type { Failure } from './classify.js';

const alreadySo = /message is not modified|message_not_modified|chat_not_modified|message to delete not found/i;

const explanations: [RegExp, string][] = [
  [
    /message can't be deleted|message_delete_forbidden/i,
    'Telegram lets a bot delete a message only for 48 hours, and only while it has the right to',
  ],
  [/message can't be edited|message_edit_time_expired|message_author_required/i, 'The bot may no longer edit it'],
  [/message to (edit|pin) not found|message_id_invalid/i, 'The message is no longer in the chat'],
  [/there is no (text|caption) in the message/i, 'The message is no longer of the kind that was sent'],
];

function failureOf(answer: Answer): Failure[] {
  if (answer.kind === 'answered') return [];
  if (answer.kind === 'moved') {
    const reason = 'The group has become a supergroup, where the bot cannot reach its earlier messages';
    return [{ kind: 'rejected', reason, explained: true }];
  }
  if (answer.kind !== 'rejected') return [answer];
  if (alreadySo.test(answer.reason)) return [];
  const why = explanations.find(([pattern]) => pattern.test(answer.reason))?.[1];
  return [why ? { kind: 'rejected', reason: `${why} (${answer.reason})`, explained: true } : answer];
}

function messageIdsOf(operation: TelegramOperation): number[] {
  if ('messageIds' in operation) return operation.messageIds;
  return 'messageId' in operation ? [operation.messageId] : [];
}

/** What the answers to an edit, a pin, or the deletion of each item of a copy come to. */
export function amendingOutcome(operation: TelegramOperation, answers: Answer[]): Outcome {
  const failures = answers.flatMap(failureOf);
  // A passing fault comes first: the next attempt meets any lasting one again.
  const failure =
    failures.find(({ kind }) => kind === 'slow-down') ??
    failures.find(({ kind }) => kind !== 'rejected') ??
    failures[0];
  if (!failure) return { kind: 'delivered', messageIds: messageIdsOf(operation) };
  return failure.kind === 'rejected' && failure.explained && failures.length < answers.length
    ? { ...failure, reason: `${failures.length} of the album's ${answers.length} items are left. ${failure.reason}` }
    : failure;
}
