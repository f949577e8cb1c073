import type { Actor } from '../../domain/actor.js';
import { categories, type Category } from '../../domain/audience.js';
import { ok, refuse, type Result } from '../../domain/result.js';
import { setPolicy, sourcePolicy } from '../../domain/source-policy.js';
import { checkKey } from '../../domain/subscriber-limits.js';
import { findPage, type Page, type PageRequest } from '../../projections/page.js';
import { policiesInForce, sourcePolicies, type SourcePolicyRow } from '../../projections/source-policies.js';
import { operatorOnly } from '../access.js';
import type { App } from '../app.js';
import { execute, load } from '../streams.js';

type Answer = Promise<Result<SourcePolicyRow>>;

const rowOf = (id: string, allowed: Category[] | null): SourcePolicyRow => ({
  id,
  allowed: allowed ?? [...categories],
  inForce: allowed !== null,
});

/** Null lifts the policy, which allows everything. */
export async function setSourcePolicy(app: App, actor: Actor, source: string, allowed: Category[] | null): Answer {
  if (actor.kind !== 'operator') return operatorOnly('change source policies');
  const bad = checkKey('source', source);
  if (bad) return refuse('invalid', 'invalid-source', bad.refusal.message, { field: 'source' });
  const set = await execute(app, sourcePolicy, source, (state) => setPolicy(state, allowed, app.clock.now()));
  return set.ok ? ok(rowOf(source, set.value.state)) : set;
}

export async function getSourcePolicy(app: App, actor: Actor, source: string): Answer {
  if (actor.kind !== 'operator') return operatorOnly('read source policies');
  return ok(rowOf(source, (await load(app, sourcePolicy, source)).state));
}

export async function listSourcePolicies(
  app: App,
  actor: Actor,
  page: PageRequest,
): Promise<Result<Page<SourcePolicyRow>>> {
  if (actor.kind !== 'operator') return operatorOnly('read source policies');
  await app.readModels.catchUp();
  return ok(await findPage(app.documents, sourcePolicies, policiesInForce, page));
}
