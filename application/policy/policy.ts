import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { changePolicy, type Policy, policy, type PolicyChanges, policyId } from '../../domain/policy/policy.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';
import { ifStale, type Seen, versionOf } from '../runtime/versions.js';

/** The policy as the log has it now, for any use case. It reads one short stream, and waits for no read model. */
export const currentPolicy = async (app: App): Promise<Policy> => (await load(app, policy, policyId)).state;

export async function getPolicy(app: App, actor: Actor): Promise<Result<Policy>> {
  return may(actor, 'read the policy') ? ok(await currentPolicy(app)) : forbidden('read the policy');
}

export async function patchPolicy(
  app: App,
  actor: Actor,
  changes: PolicyChanges,
  seen?: Seen,
): Promise<Result<Policy>> {
  if (!may(actor, 'change the policy')) return forbidden('change the policy');
  const changed = await execute(
    app,
    policy,
    policyId,
    (state) => ifStale(seen, versionOf(state)) ?? changePolicy(state, changes, app.clock.now()),
  );
  return changed.ok ? ok(changed.value.state) : changed;
}
