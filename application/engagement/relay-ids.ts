import { dayMs } from '../../domain/kernel/wall-clock.js';
import { asError } from '../ports/observability.js';
import type { App } from '../runtime/app.js';

/** A complaint may come weeks after the mail. */
const keptMs = 30 * dayMs;
const maxIdLength = 200;

/** A relay's reply gives its id bare, and a notice gives it as a whole Message-ID. */
const keyOf = (relayId: string): string =>
  `relay-id:${relayId
    .replace(/^<|[@>].*/gs, '')
    .slice(0, maxIdLength)
    .toLowerCase()}`;

/** For a relay that puts a Message-ID of its own in place of ours. It never throws, since the mail has gone. */
export async function rememberRelayId(app: App, relayId: string, messageId: string): Promise<void> {
  await app.workingState.put(keyOf(relayId), messageId, undefined, keptMs).catch((error: unknown) => {
    app.logger.error({ error: asError(error) }, "the relay's id of a mail was not kept");
  });
}

/** Our Message-ID of the mail that a relay knows by this id. */
export async function ownIdBehind(app: App, relayId: string): Promise<string | undefined> {
  const value = (await app.workingState.get(keyOf(relayId)))?.value;
  return typeof value === 'string' ? value : undefined;
}
