import { z } from 'zod';
import { type ChannelName, channels } from '../../../../../domain/kernel/channel.js';
import { timeInput } from '../../frame/schemas.js';

export const senderInput = z.string().min(1).max(64).describe('A name from GET /senders; `default` if not given');

const [usualChannel, ...otherChannels] = channels;

/** One shape for each channel, told apart by `channel`, which a request may leave out for the usual one. */
export function byChannel<Shape extends z.core.$ZodTypeDiscriminable>(
  shapeOn: (channel: ChannelName, named: z.ZodType<ChannelName>) => Shape,
): z.ZodDiscriminatedUnion<[Shape, ...Shape[]], 'channel'> {
  return z.discriminatedUnion('channel', [
    shapeOn(usualChannel, z.literal(usualChannel).default(usualChannel)),
    ...otherChannels.map((channel) => shapeOn(channel, z.literal(channel))),
  ]);
}

export const sendAtInput = timeInput
  .transform((ms) => Math.max(ms, 0))
  .nullable()
  .optional();

export const count = z.int().min(0);

/** A blank one is no search. */
export const searchInput = z
  .string()
  .trim()
  .max(256)
  .transform((text) => text || undefined)
  .optional();
