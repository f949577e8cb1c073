import type { SegmentPreset } from '../../../application/bot/segment-presets.js';
import type { Lane } from '../../../application/delivery/lane.js';
import type { PostingApp } from '../../../application/publications/access.js';
import type { Call } from './bot-api.js';
import type { Incoming } from './updates/update.js';
import type { Visit } from './visit.js';
import type { Flow } from './wizard/flow.js';
import type { Words } from './words.js';

export interface BotSettings {
  updates: 'polling' | 'webhook' | 'forwarded' | 'off';
  adminTelegramIds: number[];
  timezone: string;
  publicUrl?: string;
  segments: SegmentPreset[];
}

export interface Bot {
  app: PostingApp;
  lane: Lane;
  call: Call;
  settings: BotSettings;
  features: readonly Feature[];
  username: () => Promise<string>;
}

/** `argument` is what follows a command, or the callback data after its prefix. */
export type Handler = (visit: Visit, argument: string) => Promise<void>;

interface Command {
  name: string;
  description: Words;
  run: Handler;
  /** Hidden from, and refused to, everyone else. */
  adminOnly?: true;
  /** Keyboard labels that stand for the command. */
  labels?: Words;
  /** Ends any wizard. In forwarded mode the owner's bot answers it, so it shows nothing. */
  navigation?: true;
}

/** All that one screen or flow adds to the bot. features.ts lists them. */
export interface Feature {
  commands?: Command[];
  /** By callback data. A key that ends in a colon is a prefix, and the longest one wins. */
  callbacks?: Record<string, Handler>;
  menu?: { label: Words; callback: string; leadersOnly?: true }[];
  flows?: Flow[];
}

/** What an update is for, if it is a command or a tap of ours. */
export interface Route {
  run: Handler;
  argument: string;
  command?: Command;
}

export function findRoute(features: readonly Feature[], incoming: Incoming): Route | undefined {
  if (incoming.kind === 'tap') {
    const { data } = incoming;
    const [found] = features
      .flatMap(({ callbacks = {} }) => Object.entries(callbacks))
      .filter(([key]) => (key.endsWith(':') ? data.startsWith(key) : data === key))
      .sort(([a], [b]) => b.length - a.length);
    return found && { run: found[1], argument: data.slice(found[0].length) };
  }
  if (incoming.kind !== 'message') return undefined;
  const { text = '' } = incoming.message;
  const typed = typedCommand(text);
  const command = features
    .flatMap(({ commands = [] }) => commands)
    .find(({ name, labels }) => name === typed?.name || labels?.includes(text.trim()));
  return command && { run: command.run, argument: typed?.argument ?? '', command };
}

export function typedCommand(text: string): { name: string; argument: string } | undefined {
  const [whole, name] = /^\/(\w+)(?:@\w+)?(?:\s|$)/.exec(text) ?? [];
  return whole && name ? { name: name.toLowerCase(), argument: text.slice(whole.length).trim() } : undefined;
}
