import { subscriberOf } from '../../../domain/delivery/target.js';
import { senderOfLane } from '../../../domain/kernel/sender.js';
import { markUnreachable } from '../../people/commands.js';
import type { App } from '../../runtime/app.js';
import type { Gone } from './job-kind.js';

/** Records that a lane's sender cannot reach this target any more. For a job whose targets are people. */
export function markUnreachableOn(app: App, lane: string, { target, ...found }: Gone): Promise<void> {
  const { channel, name: sender } = senderOfLane(lane);
  return markUnreachable(app, subscriberOf(target), { channel, sender, ...found });
}
