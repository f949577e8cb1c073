import { z } from 'zod';
import { getBrand, patchBrand } from '../../../../../application/content/brand.js';
import { versionOf } from '../../../../../application/runtime/versions.js';
import type { Brand } from '../../../../../domain/content/brand.js';
import { route, type Route } from '../../frame/route.js';
import { showing, versionAnswer } from '../../frame/schemas.js';

const words = (maxChars: number): z.ZodNullable<z.ZodString> =>
  z.string().trim().min(1, 'expected some text, or null').max(maxChars).nullable();

const parts = z.strictObject({
  name: words(100).describe('Stands in place of the logo, and describes it where pictures are off'),
  logo: words(64).describe('The id of an uploaded PNG, JPEG or GIF picture that is not private'),
  color: z
    .string()
    .regex(/^#[\da-fA-F]{6}$/, 'expected a colour such as #1d5fd1')
    .describe('Of links, buttons and the banner'),
  footer: words(2000).describe('In Markdown'),
  address: words(500).describe('The postal address'),
});

const answer = z.object({ version: versionAnswer, ...parts.shape });
const shown = showing((brand: Brand) => ({ version: versionOf(brand), ...brand }));

export const brandRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/brand',
    summary: 'Read what the layouts put around mail that is written in Markdown',
    right: 'read the brand',
    answer,
    handle: async ({ app, actor }) => shown(await getBrand(app, actor)),
  }),
  route({
    method: 'PATCH',
    path: '/brand',
    summary: 'Change the brand for mail that has not begun to go out. Omitted keys are kept, and null clears one',
    right: 'change the brand',
    body: parts.partial(),
    answer,
    conditional: true,
    handle: async ({ app, actor, body, seen }) => shown(await patchBrand(app, actor, body, seen)),
  }),
];
