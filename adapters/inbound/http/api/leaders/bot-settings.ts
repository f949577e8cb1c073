import { z } from 'zod';
import { presetsSchemaOf } from '../../../../../application/audiences/segment-presets.js';
import { getBotSettings, patchBotSettings } from '../../../../../application/leaders/bot-settings.js';
import { versionOf } from '../../../../../application/runtime/versions.js';
import type { SegmentPreset } from '../../../../../domain/audiences/segment-preset.js';
import { ok, refuse, type Result } from '../../../../../domain/kernel/result.js';
import { type Edits, withDefaults } from '../../../../../domain/leaders/bot-settings.js';
import { route, type Route } from '../../frame/route.js';
import { identifier, versionAnswer } from '../../frame/schemas.js';
import { segmentInput } from '../audiences/schemas.js';

const parts = ['segments', 'greeting', 'consent'] as const;

/** It leaves room in one message for a name, and for a line about the invite link. */
const words = z
  .string()
  .trim()
  .min(1)
  .max(2000)
  .refine((text) => text.isWellFormed(), 'holds a damaged character');
const text = z.strictObject({ ru: words, en: words });
const inBoth = z.object({ ru: z.string(), en: z.string() });

const answer = z.object({
  version: versionAnswer,
  segments: z
    .array(
      z.object({ key: z.string(), title: inBoth, segment: segmentInput.optional(), days: z.array(z.int()).optional() }),
    )
    .describe("What a leader chooses from in the wizard's first step"),
  greeting: inBoth.describe('The answer to /start'),
  consent: inBoth.describe('The question about marketing consent'),
  edited: z.array(z.enum(parts)).describe('The parts that are not the defaults'),
});

export function botSettingsRoutes(bots: readonly { name: string; segments: SegmentPreset[] }[]): Route[] {
  const params = z.object({ name: identifier });

  async function shown(name: string, act: () => Promise<Result<Edits>>): Promise<Result<z.output<typeof answer>>> {
    const bot = bots.find((each) => each.name === name);
    if (!bot) return refuse('not-found', 'bot-not-found', 'The settings declare no bot of this name');
    const found = await act();
    if (!found.ok) return found;
    const edited = parts.filter((part) => found.value[part] !== null);
    return ok({ version: versionOf(found.value), ...withDefaults(found.value, bot.segments), edited });
  }

  return [
    route({
      method: 'GET',
      path: '/bots/{name}/settings',
      summary: "Read a bot's greeting, its consent question and its wizard's segments",
      right: "read a bot's settings",
      params,
      answer,
      handle: ({ app, actor, params: { name } }) => shown(name, () => getBotSettings(app, actor, name)),
    }),
    route({
      method: 'PATCH',
      path: '/bots/{name}/settings',
      summary: "Change a bot's texts or segments. Omitted keys are kept, and null brings back the default",
      right: "change a bot's settings",
      params,
      body: z
        .strictObject({
          segments: presetsSchemaOf(segmentInput).nullable(),
          greeting: text.nullable(),
          consent: text.nullable(),
        })
        .partial(),
      conditional: true,
      answer,
      handle: ({ app, actor, params: { name }, body, seen }) =>
        shown(name, () => patchBotSettings(app, actor, name, body, seen)),
    }),
  ];
}
