import type { Visit } from './feature.js';
import type { Screen } from './screen.js';

const burstMs = 5000;

/** Gives an album, or a burst of messages, one answer of each `kind`. */
export async function showOnce(
  { app, bot, sender, show }: Visit,
  kind: string,
  screen: Screen,
  everyMs = burstMs,
): Promise<void> {
  const key = `${kind}:${(await app.installation()).sign('hint', `${bot.settings.name}/${sender.id}`)}`;
  if ((await app.workingState.put(key, true, undefined, everyMs)) === undefined) return;
  // A screen that was not shown, as during a flood of updates, must not count as the one answer.
  if ((await show(screen)) === undefined) await app.workingState.delete(key);
}
