import type { ChannelName } from '../../domain/kernel/channel.js';
import { refuse, type Refused } from '../../domain/kernel/result.js';
import { defaultSender } from '../../domain/kernel/sender.js';
import type { Ports } from '../ports/ports.js';
import type { Sender } from '../ports/sender.js';

export const findSender = (
  { senders }: Pick<Ports, 'senders'>,
  channel: ChannelName,
  name = defaultSender,
): Sender | undefined => senders.find((sender) => sender.channel === channel && sender.name === name);

export const declaredBots = ({ senders }: Pick<Ports, 'senders'>): string[] =>
  senders.flatMap(({ channel, name }) => (channel === 'telegram' ? name : []));

/** The default bot is among them even while it is off. */
export const botNames = (app: Pick<Ports, 'senders'>): string[] => [...new Set([defaultSender, ...declaredBots(app)])];

/** Work for the default sender is taken while it is off, and waits for a process that has it. */
export function unknownSender(
  app: Pick<Ports, 'senders'>,
  channel: ChannelName,
  name = defaultSender,
): Refused | undefined {
  if (name === defaultSender || findSender(app, channel, name)) return undefined;
  const known = app.senders.filter((sender) => sender.channel === channel).map((sender) => sender.name);
  const message = `sender: there is no ${channel} sender named "${name}"; the settings declare ${known.join(', ') || 'none'}`;
  return refuse('invalid', 'sender-not-found', message, { field: 'sender' });
}
