import { z } from 'zod';
import type { Segment } from '../../domain/audiences/audience.js';
import type { SegmentPreset } from '../../domain/audiences/segment-preset.js';

export const defaultSegments: SegmentPreset[] = [
  { key: 'all', title: { ru: '👥 Вся структура', en: '👥 Whole structure' } },
  {
    key: 'preso',
    title: { ru: '🎬 Смотрели презентацию', en: '🎬 Saw the presentation' },
    segment: { funnelStageMin: 3, funnelStageMax: 5 },
  },
  {
    key: 'nonft',
    title: { ru: '🪪 Зарегистрированы без NFT', en: '🪪 Registered without an NFT' },
    segment: { funnelStageMin: 8, funnelStageMax: 8 },
  },
  { key: 'inactive', title: { ru: '😴 Неактивные', en: '😴 Inactive' }, days: [3, 7, 14, 30] },
];

const title = z.string().trim().min(1).max(60);
const days = z.int().min(1).max(3650);

const segmentSchema = z
  .strictObject({
    funnelStageMin: z.int().optional(),
    funnelStageMax: z.int().optional(),
    inactiveDays: days.optional(),
    fields: z.record(z.string().min(1), z.union([z.string(), z.number(), z.boolean()])).optional(),
  })
  .refine(
    ({ funnelStageMin = -Infinity, funnelStageMax = Infinity }) => funnelStageMin <= funnelStageMax,
    'funnelStageMin is above funnelStageMax',
  );

const presetSchema = z.strictObject({
  key: z.string().regex(/^[\w-]{1,32}$/, 'expected 1 to 32 Latin letters, digits, "_" or "-"'),
  title: z.union([title.transform((text) => ({ ru: text, en: text })), z.strictObject({ ru: title, en: title })]),
  days: z.array(days).min(1).max(6).optional(),
});

/** The limits keep callback data, and the screens that list every preset, within Telegram's. */
export const presetsSchemaOf = (segment: z.ZodType<Segment>): z.ZodType<SegmentPreset[]> =>
  z
    .array(presetSchema.extend({ segment: segment.optional() }))
    .min(1)
    .max(12)
    .refine(
      (presets) => new Set(presets.map(({ key }) => key)).size === presets.length,
      'two presets have the same key',
    );

/** For `TELEGRAM_SEGMENTS`, which is read before any store is, and so can name nothing stored. */
export const segmentPresetsSchema = presetsSchemaOf(segmentSchema);

export interface SegmentChoice {
  title: SegmentPreset['title'];
  days?: number;
  segment?: Segment;
}

/** What a preset can stand for: itself, or one choice for each of its periods. */
export const choicesOf = ({ title, segment, days }: SegmentPreset): SegmentChoice[] =>
  days?.map((count) => ({ title, days: count, segment: { ...segment, inactiveDays: count } })) ?? [{ title, segment }];
