import { saveSubscriber } from '../../application/people/commands.js';
import { patchPolicy } from '../../application/policy/policy.js';
import { operator } from '../../domain/access/actor.js';
import type { Cluster } from './cluster.js';
import type { StepOf } from './history.js';
import type { Person } from './people.js';
import type { Stage } from './stage.js';
import { timeline } from './timeline.js';

/** The clock starts at 09:00 in UTC, the service's zone, and at 21:00 here. */
export const kamchatka = 'Asia/Kamchatka';

/** It comes at `localAt` for those with no zone, and has passed in the others. */
export const sendAtLocal = '2027-01-11T09:01';
export const localAt = 60_000;

/** Only Kamchatka sleeps, from `from` until `to` as `clock.elapsed()`. The story begins a little before 09:01. */
const nights = {
  ends: { hours: { from: '20:00', to: '21:01' }, from: -Infinity, to: 60_000, storyAt: 50_000 },
  begins: { hours: { from: '21:01', to: '21:02' }, from: 60_000, to: 120_000, storyAt: 54_000 },
};

const zoneCycle = [kamchatka, null, 'Europe/Moscow'];

/** The cap, quiet hours and people's zones, and what the operator knows of them. Call it before the nodes start. */
export async function limitsStory(stage: Stage, people: Person[], step: StepOf<'limits'>) {
  const { app, clock, reached } = stage;
  const night = nights[step.night];
  const cap = { messages: step.messages, hours: step.windowMs / 3_600_000 };
  const rules = timeline(clock, { cap: step.on !== 'quiet', quiet: step.on !== 'cap' });
  const policyOf = (on: { cap: boolean; quiet: boolean }) => ({
    cap: on.cap ? cap : null,
    quietHours: on.quiet ? night.hours : null,
  });
  const zones = new Map<Person, ReturnType<typeof timeline<{ zone: string | null }>>>();
  for (const [number, person] of people.entries()) {
    // Most share a zone, so that they can be too many to plan while they wait.
    const zone = zoneCycle[(step.mostIn + (number % 4 === 1 ? 1 : number === 7 ? 2 : 0)) % zoneCycle.length];
    zones.set(person, timeline(clock, { zone }));
    await saveSubscriber(app, operator, { id: person.id, timezone: zone });
  }
  const zoneOf = (person: Person) =>
    zones.get(person) ?? zones.set(person, timeline(clock, { zone: null })).get(person)!;
  await patchPolicy(app, operator, policyOf(rules.now()));
  await clock.sleep(night.storyAt - clock.elapsed());

  /** Gives what the act concerns, and the request to make once earlier ones about that are answered. */
  function request({ ask }: Cluster, { act, which }: StepOf<'limiting'>): [unknown, () => Promise<void>] {
    const person = people[which % people.length];
    async function move() {
      if (!person.standing.now().present) return false;
      const zone = zoneCycle[(zoneCycle.indexOf(zoneOf(person).now().zone) + 1) % zoneCycle.length];
      const input = { id: person.id, timezone: zone };
      return zoneOf(person).change({ zone }, () => ask((node) => saveSubscriber(node, operator, input)));
    }
    function flip(rule: 'cap' | 'quiet') {
      const next = { ...rules.now(), [rule]: !rules.now()[rule] };
      return rules.change(next, () => ask((node) => patchPolicy(node, operator, policyOf(next))));
    }
    const perform = () => (act === 'change zone' ? move() : flip(act === 'switch the cap' ? 'cap' : 'quiet'));
    return [
      act === 'change zone' ? person.id : rules,
      async () => void ((await perform()) && reached.add(`limits: ${act}`)),
    ];
  }

  return { step, night, rules, zoneOf, request };
}

export type Limiting = Awaited<ReturnType<typeof limitsStory>>;
