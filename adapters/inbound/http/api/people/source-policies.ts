import { z } from 'zod';
import {
  getSourcePolicy,
  listSourcePolicies,
  setSourcePolicy,
  sourcePolicyVersion,
} from '../../../../../application/people/source-policies.js';
import { categories } from '../../../../../domain/people/consent.js';
import type { SourcePolicyRow } from '../../../../../projections/people/source-policies.js';
import { route, type Route } from '../../frame/route.js';
import { identifier, pageOf, pageQuery, showing, versionAnswer } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';

const path = '/source-policies/{source}';
const params = z.object({ source: identifier });
const allowed = z.array(z.enum(categories)).describe('The categories that people from this source may get');
const answer = z.object({ source: z.string(), version: versionAnswer, allowed });

const show = (row: SourcePolicyRow): z.output<typeof answer> => ({
  source: row.id,
  version: sourcePolicyVersion(row),
  allowed: row.allowed,
});
const shown = showing(show);

export const sourcePolicyRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/source-policies',
    summary: 'List the sources that have a policy',
    right: 'read source policies',
    query: pageQuery,
    answer: pageOf(answer),
    handle: async ({ app, actor, query }) => shownPage(await listSourcePolicies(app, actor, query), show),
  }),
  route({
    method: 'GET',
    path,
    summary: 'Read what people from a source may get; everything, without a policy',
    right: 'read source policies',
    params,
    answer,
    handle: async ({ app, actor, params: { source } }) => shown(await getSourcePolicy(app, actor, source)),
  }),
  route({
    method: 'PUT',
    path,
    summary: 'Set the categories that people from a source may get, on every channel',
    right: 'change source policies',
    params,
    body: z.strictObject({ allowed }),
    answer,
    conditional: true,
    handle: async ({ app, actor, params: { source }, body, seen }) =>
      shown(await setSourcePolicy(app, actor, source, body.allowed, seen)),
  }),
  route({
    method: 'DELETE',
    path,
    summary: "Lift a source's policy",
    right: 'change source policies',
    params,
    answer,
    conditional: true,
    handle: async ({ app, actor, params: { source }, seen }) =>
      shown(await setSourcePolicy(app, actor, source, null, seen)),
  }),
];
