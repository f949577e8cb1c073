import { z } from 'zod';
import { refuse, type Result } from '../../../../../domain/kernel/result.js';
import { defaultSender } from '../../../../../domain/kernel/sender.js';
import { Problem } from '../../frame/problem.js';
import { type Authentication, route, type Route } from '../../frame/route.js';

interface Receiver {
  name: string;
  /** When it throws, the answer is 5xx, and the update is delivered again. */
  handle: (update: unknown) => Promise<Result<{ handled: boolean }>>;
}

type Hooked = Receiver & { checkSecret: (header: string | undefined) => Promise<boolean> };

const secretHeader = 'X-Telegram-Bot-Api-Secret-Token';

const updateRequest = {
  method: 'POST',
  body: z.looseObject({ update_id: z.int() }).describe('A Bot API Update'),
  // Messages hold messages: replies, pins, quotes and rich blocks.
  maxDepth: 64,
  answer: z.object({ handled: z.boolean() }),
} as const;

const params = z.object({ name: z.string().describe("The bot's name among the senders") });

const needs = `the webhook's secret in ${secretHeader}`;

/** Each bot has a secret of its own, so the secret tells which one is called. */
function bySecret(bots: readonly Hooked[]): Authentication<Receiver> {
  return {
    async identify({ header }) {
      for (const bot of bots) if (await bot.checkSecret(header(secretHeader))) return bot;
      return undefined;
    },
    // The bot acts as whoever sent each update.
    actorOf: () => undefined,
    needs,
    schemes: { webhookSecret: { type: 'apiKey', in: 'header', name: secretHeader } },
  };
}

export function telegramWebhookRoutes(bots: readonly Hooked[]): Route[] {
  const request = { ...updateRequest, root: true };
  const plain = bots
    .filter(({ name }) => name === defaultSender)
    .map((bot) =>
      route({
        ...request,
        path: '/telegram/webhook',
        summary: 'Take an update from Telegram',
        authentication: bySecret([bot]),
        handle: ({ body }) => bot.handle(body),
      }),
    );
  const named = route({
    ...request,
    path: '/telegram/webhook/{name}',
    summary: 'Take an update from Telegram, for a further bot',
    authentication: bySecret(bots),
    params,
    handle({ actor: bot, params: { name }, body }) {
      if (bot.name !== name) throw new Problem(401, 'unauthorized', `This route needs ${needs}`);
      return bot.handle(body);
    },
  });
  return bots.length > 0 ? [...plain, named] : [];
}

export function forwardedUpdateRoutes(bots: readonly Receiver[]): Route[] {
  const plain = bots
    .filter(({ name }) => name === defaultSender)
    .map((bot) =>
      route({
        ...updateRequest,
        path: '/telegram/updates',
        summary: "Take an update from the owner's own bot, which deals with it itself unless it is handled",
        right: 'forward Telegram updates',
        handle: ({ body }) => bot.handle(body),
      }),
    );
  const named = route({
    ...updateRequest,
    path: '/telegram/updates/{name}',
    summary: 'The same, for a further bot',
    right: 'forward Telegram updates',
    params,
    async handle({ params: { name }, body }) {
      const bot = bots.find((each) => each.name === name);
      return bot
        ? bot.handle(body)
        : refuse('not-found', 'bot-not-found', 'No bot of this name takes forwarded updates here');
    },
  });
  return bots.length > 0 ? [...plain, named] : [];
}
