import type { Outcome } from '../../../application/ports/channel.js';
import type { TelegramOperation } from '../../../application/ports/telegram-operation.js';
import type { Answer } from './call.js';
import type { Failure } from './classify.js';

/** Telegram's own words give no cause for this one. */
const undeletable = /message can't be deleted|message_delete_forbidden/i;
const whyUndeletable = 'Telegram lets a bot delete a message only for 48 hours, and only while it has the right to';

function failureOf(answer: Answer): Failure[] {
  if (answer.kind === 'answered') return [];
  if (answer.kind === 'moved') {
    const reason = 'The group has become a supergroup, where the bot cannot reach its earlier messages';
    return [{ kind: 'rejected', reason, explained: true }];
  }
  return answer.kind === 'rejected' && undeletable.test(answer.reason)
    ? [{ kind: 'rejected', reason: `${whyUndeletable} (${answer.reason})`, explained: true }]
    : [answer];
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
