import { createBroadcast } from '../../../application/broadcasts/commands.js';
import { overseer } from '../../../application/broadcasts/overseer.js';
import { runReactor } from '../../../application/operations/reactors.js';
import { patchPolicy } from '../../../application/policy/policy.js';
import { operator } from '../../../domain/access/actor.js';
import type { LeaderRules } from '../../../domain/policy/policy.js';
import { simulate, value, type World } from '../../simulation/world.js';

export const lead = { kind: 'person', id: 'lead', admin: false } as const;
export const codeOf = (result) => (result.ok ? 'allowed' : result.refusal.code);

function leading(world: World) {
  const { app, provider } = world;
  return {
    ...world,
    setRules: async (leaders: Partial<LeaderRules>) => value(await patchPolicy(app, operator, { leaders })),
    write: (id: string, request = {}, actor: object = lead) =>
      createBroadcast(app, actor as typeof lead, id, {
        audience: { leaderId: 'lead' },
        content: { text: id },
        ...request,
      }),
    /** Every text that has reached anyone, sent or edited in. */
    texts: () => [...new Set(provider.received().map(({ text }) => text))],
  };
}

/** A leader and their team, on the fake clock. Without the overseer, only commands and the sender keep the rules. */
export const withLeader =
  (
    { people = 3, overseen = true, ...rules }: Partial<LeaderRules> & { people?: number; overseen?: boolean },
    example: (world: ReturnType<typeof leading>) => Promise<void>,
  ) =>
  () =>
    simulate(async (world) => {
      const node = world.startNode();
      if (overseen) void runReactor(node.app, overseer, new AbortController().signal);
      await world.addPeople(people);
      await world.save('lead', { role: 'leader' });
      await leading(world).setRules(rules);
      await example(leading(world));
    });
