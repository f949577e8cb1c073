import assert from 'node:assert/strict';
import { runReactor } from '../../../application/operations/reactors.js';
import { changeSequence, createSequence, type SequenceRequest } from '../../../application/sequences/commands.js';
import { recordCustomEvent } from '../../../application/sequences/custom-events.js';
import { listEnrolments } from '../../../application/sequences/person.js';
import { getSequence, listStepRecipients } from '../../../application/sequences/queries.js';
import { sequenceReactor } from '../../../application/sequences/reactor.js';
import { operator } from '../../../domain/access/actor.js';
import { addressOf, simulate, value, type World } from '../../simulation/world.js';

export const say = (text: string, more = {}) => ({
  send: { channel: 'telegram' as const, content: { text }, ...more },
});
export const wait = (seconds: number) => ({ wait: { seconds } });
export const onNews = { type: 'list-joined', list: 'news' } as const;

function withSequences(world: World) {
  const { app, provider, clock } = world;

  /** A node that also runs the reactor. */
  function startNode(...options: Parameters<World['startNode']>) {
    const node = world.startNode(...options);
    const reacting = new AbortController();
    const reactor = runReactor(node.app, sequenceReactor(node.app), reacting.signal);
    return { ...node, stop: () => (reacting.abort(), reactor.then(node.stop)) };
  }

  async function create(steps: SequenceRequest['steps'], more: Partial<SequenceRequest> = {}) {
    await app.readModels.catchUpPatiently();
    const request = { name: 'Welcome', active: true, trigger: onNews, steps, ...more };
    return value(await createSequence(app, operator, app.random.uuid(), request)).id;
  }

  const view = async (id: string) => value(await getSequence(app, operator, id));
  const inbox = (id: string) => provider.received().filter(({ address }) => address === addressOf(id));
  const texts = (id: string) => inbox(id).map(({ text }) => text);

  return {
    ...world,
    startNode,
    plainNode: world.startNode,
    create,
    view,
    inbox,
    texts,
    change: async (id: string, changes: Partial<SequenceRequest>) =>
      value(await changeSequence(app, operator, id, changes)),
    join: (id: string, list = 'news') => world.save(id, { lists: [list] }),
    tell: async (subscriberId: string, name: string, data = {}, id = app.random.uuid()) =>
      value(await recordCustomEvent(app, operator, id, { subscriberId, name, data })),
    gets: (id: string, text: string) => world.until(() => texts(id).includes(text)),
    places: async (id: string) => value(await listEnrolments(app, operator, id, { limit: 100 })).items,
    stepLedger: async (id: string, stepId: string) =>
      value(await listStepRecipients(app, operator, { id, stepId }, { limit: 1000 })).items,
    /** Lets things settle, and then gives the sequence's counts. */
    async after(seconds: number, id: string) {
      await clock.sleep(seconds * 1000);
      return (await view(id)).people;
    },
  };
}

export type SequenceWorld = ReturnType<typeof withSequences> & { node: ReturnType<World['startNode']> };

/** A story with one node running, and three people who have consented and are on no list. */
export const story = (tell: (world: SequenceWorld) => Promise<unknown>) => () =>
  simulate(async (plain) => {
    const world = withSequences(plain);
    const node = world.startNode();
    await world.addPeople(3);
    await world.clock.sleep(500);
    await tell({ ...world, node });
    assert.deepEqual(world.errors, []);
  });
