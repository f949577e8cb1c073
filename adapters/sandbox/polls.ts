import { z } from 'zod';
import type { StoredMessage } from './chats.js';
import { codePoints } from './formatted-text.js';
import { parse } from './payload.js';
import { badRequest } from './refusal.js';
import type { Payload, Poll, Update } from './types.js';
import type { World } from './world.js';

const MAX_QUESTION = 300;
const MAX_OPTION = 100;
const MAX_OPTIONS = 12;

const pollSchema = z.object({
  options: z.array(z.union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)])),
  question: z.string().default(''),
  is_anonymous: z.boolean().default(true),
  allows_multiple_answers: z.boolean().default(false),
});

/** Every message gets a poll of its own, with its own id and votes. */
export function newPoll(world: World, payload: Payload): Poll {
  const { question, options, ...traits } = parse(pollSchema, payload);
  if ([question, ...options].some((text) => text.trim() === '')) throw badRequest('text must be non-empty');
  if (codePoints(question) > MAX_QUESTION) throw badRequest(`poll question length must not exceed ${MAX_QUESTION}`);
  if (options.length === 0) throw badRequest('poll must have at least one answer option');
  if (options.length > MAX_OPTIONS) throw badRequest(`poll can't have more than ${MAX_OPTIONS} options`);
  if (options.some((text) => codePoints(text) > MAX_OPTION)) {
    throw badRequest(`poll options length must not exceed ${MAX_OPTION}`);
  }
  return {
    id: `${world.bot.id}${world.nextId()}`,
    question,
    options: options.map((text, place) => ({ persistent_id: String(place), text, voter_count: 0 })),
    total_voter_count: 0,
    is_closed: false,
    type: 'regular',
    allows_revoting: true,
    members_only: false,
    ...traits,
  };
}

/** Replaces the person's vote; no options retract it. The bot learns the new totals, and not who voted. */
export function vote(world: World, stored: StoredMessage | undefined, userId: number, chosen: number[]): Update {
  const before = stored?.message.poll;
  if (!stored || !before) throw badRequest('message is not a poll');
  if (chosen.length > 1 && !before.allows_multiple_answers)
    throw badRequest("can't choose more than 1 option in the poll");
  const votes = [...(stored.votes ??= new Map<number, number[]>()).set(userId, chosen).values()];
  const poll = {
    ...before,
    options: before.options.map((option, place) => ({
      ...option,
      voter_count: votes.filter((each) => each.includes(place)).length,
    })),
    total_voter_count: votes.filter((each) => each.length > 0).length,
  };
  stored.message = { ...stored.message, poll };
  return world.updates.publish({ poll });
}
