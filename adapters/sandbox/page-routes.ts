import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import { checkedCaption, checkedText } from './formatted-text.js';
import { pageHtml } from './page-html.js';
import { pageStyle } from './page-style.js';
import { channelView, chatView, type Seat } from './page-view.js';
import type { Action, Link, View } from './page/view.js';
import { decodePayload, parse } from './payload.js';
import { type Caption, person } from './people.js';
import { readBody } from './read-body.js';
import { badRequest, forbidden, Refusal } from './refusal.js';
import { readMarks } from './typed-marks.js';
import { isLoopback } from './webhook.js';
import type { World } from './world.js';

const REFRESH_MS = 100;

export interface PageOptions {
  leader: Seat;
  recipients: Seat[];
  /** A chat made with `addChat`, shown as its readers see it. */
  channel?: Seat;
  /** Shown in the page's header. */
  links?: Link[];
}

const actionSchema: z.ZodType<{ userId: number; action: Action }> = z.object({
  userId: z.int(),
  action: z.discriminatedUnion('type', [
    z.object({
      type: z.enum(['send', 'photo', 'album', 'voice', 'poll']),
      text: z.string(),
      replyTo: z.int().optional(),
    }),
    z.object({ type: z.literal('tap'), data: z.string().max(64), messageId: z.int(), chatId: z.int().optional() }),
    z.object({ type: z.literal('vote'), option: z.int(), messageId: z.int(), chatId: z.int().optional() }),
    z.object({ type: z.enum(['block', 'unblock']) }),
    z.object({ type: z.literal('language'), code: z.enum(['ru', 'en']) }),
  ]),
});

const headers = (type: string): Record<string, string> => ({
  'content-type': `${type}; charset=utf-8`,
  'content-security-policy': "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
});

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export function chatPage(world: World, { leader, recipients, channel, links = [] }: PageOptions): Handler {
  const seats = [leader, ...recipients];
  for (const { id, name } of seats) person(world, { id, firstName: name });
  const view = (): View => ({
    leader: chatView(world, leader),
    recipients: recipients.map((seat) => chatView(world, seat)),
    channel: channel && channelView(world, channel),
    links,
  });

  async function takeAction(request: IncomingMessage): Promise<void> {
    // A form on another site can post anything but JSON.
    if (!request.headers['content-type']?.startsWith('application/json')) throw forbidden('actions must be JSON');
    const payload = decodePayload('', 'application/json', (await readBody(request)) ?? Buffer.alloc(0));
    const { userId, action } = parse(actionSchema, payload);
    if (!seats.some(({ id }) => id === userId)) throw forbidden('that person is not on the page');
    act(world, userId, action);
  }

  const route: Handler = async (request, response) => {
    const reply = (type: string, body: string): void => void response.writeHead(200, headers(type)).end(body);
    const line = `${request.method ?? ''} ${request.url?.split('?')[0] ?? ''}`;
    const script = /^GET \/page\/([a-z-]+\.js)$/.exec(line)?.[1];
    checkHost(request);
    // Another site may link to the page, and do nothing else.
    if (line !== 'GET /') checkSameOrigin(request);

    if (line === 'GET /') reply('text/html', pageHtml);
    else if (line === 'GET /page/style.css') reply('text/css', pageStyle);
    else if (script) reply('text/javascript', await compiledScript(script));
    else if (line === 'GET /page/events') streamViews(response, view);
    else if (line === 'POST /page/actions') await takeAction(request).then(() => reply('application/json', '{}'));
    else throw new Refusal(404, 'Not Found');
  };

  return (request, response) =>
    route(request, response).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      response.writeHead(error.code, headers('text/plain')).end(error.message);
    });
}

/** Another site could point its own name at this machine, and would then count as the same origin. */
function checkHost({ headers: { host = '' } }: IncomingMessage): void {
  if (!isLoopback(host.replace(/:\d+$/, ''))) throw forbidden('open the sandbox at 127.0.0.1 or localhost');
}

function checkSameOrigin({ headers: { origin, host = '', 'sec-fetch-site': site } }: IncomingMessage): void {
  const isForeign = (origin !== undefined && origin !== `http://${host}`) || /-site$/.test(String(site));
  if (isForeign) throw forbidden('the request came from another site');
}

async function compiledScript(name: string): Promise<string> {
  const folder = import.meta.url.endsWith('.ts') ? '../../dist/adapters/sandbox/page/' : './page/';
  try {
    return await readFile(new URL(folder + name, import.meta.url), 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new Refusal(404, `Not Found: ${name} is not built. Run: npx tsc -p adapters/sandbox/page`);
  }
}

/** Compares views on a timer, so that Bot API requests pay nothing for an open page. */
function streamViews(response: ServerResponse, view: () => View): void {
  let sent = '';
  const refresh = (): void => {
    const current = JSON.stringify(view());
    if (current === sent || response.writableNeedDrain) return;
    sent = current;
    response.write(`data: ${current}\n\n`);
  };
  response.writeHead(200, headers('text/event-stream')).write('retry: 1000\n\n');
  refresh();
  const timer = setInterval(refresh, REFRESH_MS);
  response.once('close', () => clearInterval(timer));
}

function captionOf(typed: string): Caption {
  const { text, entities } = readMarks(typed);
  const { caption, caption_entities: captionEntities } = checkedCaption(text, entities);
  return { caption, captionEntities };
}

function act(world: World, id: number, action: Action): void {
  const user = person(world, { id, languageCode: action.type === 'language' ? action.code : undefined });
  if (action.type === 'language') return;
  const isBlocked = world.chats.find(id).botStatus === 'kicked';
  if (isBlocked && action.type !== 'unblock') throw badRequest('unblock the bot first');
  switch (action.type) {
    case 'send': {
      const { text, entities } = readMarks(action.text);
      const checked = checkedText(text, entities).entities;
      if (action.replyTo === undefined) user.send(text, checked);
      else user.replyTo(action.replyTo, text, checked);
      break;
    }
    case 'poll': {
      const [question = '', ...options] = action.text.split('\n').filter((line) => line.trim() !== '');
      if (options.length === 0) throw badRequest('type the question, and then an option on each line');
      user.sendPoll(question, options);
      break;
    }
    case 'vote':
      user.vote(action.messageId, [action.option], action.chatId);
      break;
    case 'photo':
    case 'voice':
      user.sendMedia(action.type, captionOf(action.text));
      break;
    case 'album':
      user.sendAlbum([{ type: 'photo', ...captionOf(action.text) }, { type: 'photo' }, { type: 'photo' }]);
      break;
    case 'tap':
      user.tap(action.data, action.messageId, action.chatId);
      break;
    case 'block':
      user.block();
      break;
    case 'unblock':
      if (isBlocked) user.unblock();
  }
}
