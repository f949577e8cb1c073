import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { channels } from '../../domain/kernel/channel.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { defaultSender, laneOf, type SenderId } from '../../domain/kernel/sender.js';
import { inspectLane, type LaneStatus } from '../delivery/pacing/lane-status.js';
import type { App } from '../runtime/app.js';

export type SenderStatus = SenderId & LaneStatus;

/** Those that this process's settings declare, each as its lane's driver last told. */
export async function listSenders(app: App, actor: Actor): Promise<Result<SenderStatus[]>> {
  if (!may(actor, 'list senders')) return forbidden('list senders');
  return ok(
    await Promise.all(
      app.senders.map(async ({ channel, name }) => ({
        channel,
        name,
        ...(await inspectLane(app, laneOf(channel, name))),
      })),
    ),
  );
}

/** The declared senders and the default ones, which another process may drive, or which may have work waiting. */
export const sendersToShow = ({ senders }: App): SenderId[] =>
  channels.flatMap((channel) => {
    const names = senders.filter((sender) => sender.channel === channel).map(({ name }) => name);
    return [...new Set([defaultSender, ...names])].map((name) => ({ channel, name }));
  });
