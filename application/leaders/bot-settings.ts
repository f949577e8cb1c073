import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import type { SegmentPreset } from '../../domain/audiences/segment-preset.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { botSettings, changeBotSettings, type Edits } from '../../domain/leaders/bot-settings.js';
import { widensByMistake } from '../audiences/known-fields.js';
import { resolveSegment } from '../audiences/resolve.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';
import { ifStale, type Seen, versionOf } from '../runtime/versions.js';

/** From the log, so every process shows an edit at once. */
export const editsOf = async (app: App, bot: string): Promise<Edits> => (await load(app, botSettings, bot)).state;

export async function getBotSettings(app: App, actor: Actor, bot: string): Promise<Result<Edits>> {
  return may(actor, "read a bot's settings") ? ok(await editsOf(app, bot)) : forbidden("read a bot's settings");
}

export async function patchBotSettings(
  app: App,
  actor: Actor,
  bot: string,
  wanted: Partial<Edits>,
  seen?: Seen,
): Promise<Result<Edits>> {
  if (!may(actor, "change a bot's settings")) return forbidden("change a bot's settings");
  const segments = wanted.segments ? await resolvePresets(app, wanted.segments) : ok(wanted.segments);
  if (!segments.ok) return segments;
  const changes = { ...wanted, segments: segments.value };
  const changed = await execute(
    app,
    botSettings,
    bot,
    (state) => ifStale(seen, versionOf(state)) ?? changeBotSettings(state, changes, app.clock.now()),
  );
  return changed.ok ? ok(changed.value.state) : changed;
}

/** A mistake in a preset is refused here, where someone can mend it, and not later in a leader's wizard. */
async function resolvePresets(app: App, presets: SegmentPreset[]): Promise<Result<SegmentPreset[]>> {
  const resolved: SegmentPreset[] = [];
  for (const [place, preset] of presets.entries()) {
    const field = `segments.${place}.segment`;
    const segment =
      preset.segment &&
      ((await widensByMistake(app, preset, undefined, field)) ?? (await resolveSegment(app, preset.segment, field)));
    if (segment && !segment.ok) return segment;
    resolved.push({ ...preset, segment: segment?.value });
  }
  return ok(resolved);
}
