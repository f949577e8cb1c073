import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type BotApi, serveBotApi, serveFile } from './bot-api.js';
import { boundedLog } from './bounded-log.js';
import { shownMessages } from './chats.js';
import { faults, type Injection } from './faults.js';
import { addGroup, type Group, type GroupOptions } from './groups.js';
import { chatPage, type PageOptions } from './page-routes.js';
import { person, type Person, type Profile } from './people.js';
import type { Limits } from './rate-limits.js';
import type { Call, CallbackAnswer, Delivery, FileType, Message, Update } from './types.js';
import { createWorld } from './world.js';

export type { Fault, Injection } from './faults.js';
export type { Call, CallbackAnswer, Delivery, Entity, FileType, MediaType, Message, Update } from './types.js';
export type { Group, GroupOptions, Limits, PageOptions, Person, Profile };

export interface SandboxOptions {
  token?: string;
  port?: number;
  /** The round trip: half passes before the limits are checked, and half after. */
  latencyMs?: number;
  limits?: Partial<Limits>;
  /** Unless false, any positive chat id is a person who has started the bot. */
  openChats?: boolean;
  /** Serves the chat page at `/`. */
  page?: PageOptions;
  /** The most calls, deliveries, callback answers and messages kept, each. The oldest go first. */
  logLimit?: number;
  /** The clock behind limits, dates and expiry, in epoch milliseconds. */
  now?: () => number;
}

type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

export interface Sandbox {
  /** The `apiRoot` for a client, and the address of the chat page. */
  readonly url: string;
  readonly token: string;
  readonly botId: number;
  readonly botUsername: string;
  readonly calls: Call[];
  readonly callbackAnswers: CallbackAnswer[];
  /** Counted since the start, whatever the logs have dropped. */
  readonly totals: Readonly<{ calls: number; tooManyRequests: number }>;
  user(profile: Profile): Person;
  addChat(options: GroupOptions): Group;
  redeliver(update: Update): void;
  fileId(type: FileType): string;
  /** What the chat shows now, oldest first. */
  chat(id: number): Message[];
  /** The labels of the chat's reply keyboard. */
  keyboard(id: number): string[][];
  /** Makes every message now in the chat older. */
  ageMessages(chatId: number, byMs: number): void;
  delivered(): Delivery[];
  /** Resolves to the predicate's first truthy value. */
  waitFor<T>(predicate: () => T | Promise<T>, timeoutMs?: number): Promise<Truthy<T>>;
  inject(injection: Injection): () => void;
  setLatency(ms: number): void;
  setLimits(limits: Partial<Limits>): void;
  /** Drops every connection and refuses new ones. Nothing is forgotten. */
  goOffline(): Promise<void>;
  goOnline(): Promise<void>;
  close(): Promise<void>;
}

/**
 * Starts a stand-in for the Telegram Bot API on the loopback interface.
 *
 *     const sandbox = await startSandbox();
 *     const bot = new Telegraf(sandbox.token, { telegram: { apiRoot: sandbox.url } });
 *     sandbox.user({ id: 7 }).send('/start');
 */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { latencyMs = 0, limits, openChats = true, logLimit = 250_000, now = () => Date.now() } = options;
  const token = options.token ?? `7000000001:${randomBytes(26).toString('base64url')}`;
  const world = createWorld({ botId: Number.parseInt(token) || 1, limits, openChats, logLimit, now });
  const calls = boundedLog<Call>(logLimit);
  const totals = { calls: 0, tooManyRequests: 0 };
  const api: BotApi = {
    world,
    token,
    latencyMs,
    faults: faults(),
    onArrival(call) {
      totals.calls++;
      calls.add(call);
    },
    onFlood() {
      totals.tooManyRequests++;
    },
  };
  const page = options.page && chatPage(world, options.page);

  // Idle connections stay open: closing one as a client reuses it would be a fault that nobody injected.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    if (request.url?.startsWith('/file/bot')) {
      serveFile(api, request, response);
      return;
    }
    const served =
      page && !request.url?.startsWith('/bot') ? page(request, response) : serveBotApi(api, request, response);
    served.catch((error: unknown) => {
      const description = `Internal Server Error: ${String(error)}`;
      if (!response.headersSent) response.writeHead(500, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ ok: false, error_code: 500, description }));
    });
  });
  await listen(server, options.port ?? 0);
  const { port } = server.address() as AddressInfo;

  return {
    url: `http://127.0.0.1:${port}`,
    token,
    botId: world.bot.id,
    botUsername: world.bot.username,
    calls: calls.items,
    callbackAnswers: world.callbackAnswers.items,
    totals,
    user: (profile) => person(world, profile),
    addChat: (group) => addGroup(world, group),
    redeliver: (update) => world.updates.redeliver(update),
    fileId: (type) => world.files.mint(type),
    chat: (id) => shownMessages(world.chats.get(id)),
    keyboard: (id) => world.chats.get(id)?.keyboard ?? [],
    ageMessages(chatId, byMs) {
      for (const stored of world.chats.find(chatId).messages.values()) {
        stored.message = { ...stored.message, date: stored.message.date - Math.round(byMs / 1000) };
      }
    },
    delivered: () => [...world.deliveries.items],
    waitFor: (predicate, timeoutMs = 15_000) => waitFor(predicate, timeoutMs, calls.items),
    inject: api.faults.inject,
    setLatency(ms) {
      api.latencyMs = ms;
    },
    setLimits: (changes) => world.limits.set(changes),
    goOffline: () => stopListening(server),
    goOnline: () => listen(server, port),
    close() {
      world.webhook?.stop();
      return stopListening(server);
    },
  };
}

async function listen(server: Server, port: number): Promise<void> {
  if (!server.listening) await once(server.listen({ port, host: '127.0.0.1', backlog: 4096 }), 'listening');
}

async function stopListening(server: Server): Promise<void> {
  if (!server.listening) return;
  const closed = once(server.close(), 'close');
  server.closeAllConnections();
  await closed;
}

async function waitFor<T>(predicate: () => T | Promise<T>, timeoutMs: number, calls: Call[]): Promise<Truthy<T>> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const value = await predicate();
    if (value) return value as Truthy<T>;
    if (performance.now() > deadline) {
      const latest = calls.slice(-5).map(({ method, status, description }) => `${method} ${description ?? status}`);
      throw new Error(`Waited ${timeoutMs} ms for ${String(predicate)}\nLatest calls: ${latest.join('; ') || 'none'}`);
    }
    await sleep(5);
  }
}
