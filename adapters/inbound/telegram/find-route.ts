import type { Command, Feature, Handler } from './feature.js';
import type { Incoming } from './updates/update.js';

/** What an update is for, if it is a command or a tap of ours. */
export interface Route {
  run: Handler;
  argument: string;
  command?: Command;
}

export function findRoute(features: readonly Feature[], incoming: Incoming): Route | undefined {
  if (incoming.kind === 'tap' || incoming.kind === 'post-tap') {
    const { data } = incoming;
    const [found] = features
      .flatMap(({ callbacks = {}, postCallbacks = {} }) =>
        Object.entries(incoming.kind === 'tap' ? callbacks : postCallbacks),
      )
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
