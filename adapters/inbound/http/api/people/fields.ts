import { z } from 'zod';
import {
  commonValues,
  type FieldView,
  hideField,
  listFields,
  maxValuesOffered,
  peopleSampled,
} from '../../../../../application/people/fields.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { identifier, pageOf, pageQuery, showing } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';

const params = z.object({ name: identifier });

const answer = z.object({
  name: z.string(),
  hidden: z.literal(true).optional().describe('The console keeps it out of its menus and profiles'),
});

const show = ({ name, hidden }: FieldView): z.output<typeof answer> => ({ name, ...(hidden && { hidden }) });

export const fieldRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/fields',
    summary: 'List the names of the custom fields that anyone has had',
    right: 'list fields',
    query: pageQuery,
    answer: pageOf(answer),
    handle: async ({ app, actor, query }) => shownPage(await listFields(app, actor, query), show),
  }),
  route({
    method: 'PATCH',
    path: '/fields/{name}',
    summary: 'Hide a field in the console, or show it again. Its values, placeholders and conditions go on working',
    right: 'hide fields',
    params,
    body: z.strictObject({ hidden: z.boolean() }),
    answer,
    handle: async ({ app, actor, params, body }) => showing(show)(await hideField(app, actor, { ...params, ...body })),
  }),
  route({
    method: 'GET',
    path: '/fields/{name}/values',
    summary: `List a field's ${maxValuesOffered} commonest values, among the first ${peopleSampled} people who have it`,
    right: "list a field's values",
    params,
    answer: z.object({ values: z.array(z.string()) }),
    async handle({ app, actor, params }) {
      const found = await commonValues(app, actor, params.name);
      return found.ok ? ok({ values: found.value }) : found;
    },
  }),
];
