import { sendMessage } from '../../../application/messages/commands.js';
import { patchPolicy } from '../../../application/policy/policy.js';
import { operator } from '../../../domain/access/actor.js';
import { epoch } from '../../simulation/clock.js';
import { addressOf, value, type World } from '../../simulation/world.js';

/** A story begins at 09:00 in UTC, which is the service's zone. That is 12:00 in Moscow and 21:00 in Kamchatka. */
export const [moscow, kamchatka] = ['Europe/Moscow', 'Asia/Kamchatka'];

export const setPolicy = async ({ app }: World, changes: object) => value(await patchPolicy(app, operator, changes));

export async function single({ app }: World, subscriberId: string, text: string, category: string | null) {
  await app.readModels.catchUpPatiently();
  const request = { channel: 'telegram', subscriberId, content: { text }, category };
  return value(await sendMessage(app, operator, app.random.uuid(), request as never)).id;
}

const receivedBy = ({ provider }: World, subscriberId: string) =>
  provider.received().filter(({ address }) => address === addressOf(subscriberId));

export const textsOf = (world: World, subscriberId: string) => receivedBy(world, subscriberId).map(({ text }) => text);

/** The minutes, in UTC, in which someone's copies arrived. */
export const timesOf = (world: World, subscriberId: string) =>
  receivedBy(world, subscriberId).map(({ at }) => new Date(epoch + at).toISOString().slice(11, 16));
