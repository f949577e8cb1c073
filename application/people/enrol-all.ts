import { streamOf } from '../../domain/kernel/aggregate.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { address } from '../../domain/people/address.js';
import { subscriber } from '../../domain/people/subscriber.js';
import type { App } from '../runtime/app.js';
import { enrol, type Enrolled, type Enrolment, locate, type Located } from './enrol.js';
import type { EnrolNewcomers } from './newcomers.js';

const readsAtOnce = 100;

/**
 * Gives the same results as enrolling them one after another, but runs them together so that they share the log's
 * commits. An enrolment waits only for earlier ones that touch the same person or address.
 */
export async function enrolAll(
  app: App,
  enrolments: readonly Enrolment[],
  enrolNewcomers?: EnrolNewcomers,
): Promise<Result<Enrolled>[]> {
  const made = (await enrolNewcomers?.(enrolments)) ?? [];
  const results = await enrolInOrder(
    app,
    enrolments.filter((_, place) => !made[place]),
  );
  return enrolments.flatMap((_, place) => (made[place] ? ok(made[place]) : results.splice(0, 1)));
}

async function enrolInOrder(app: App, enrolments: readonly Enrolment[]): Promise<Result<Enrolled>[]> {
  const lastOnStream = new Map<string, Promise<unknown>>();
  return Promise.all(
    (await locateAll(app, enrolments)).map(({ enrolment, located }) => {
      const streams = streamsOf(located);
      const earlier = streams.flatMap((stream) => lastOnStream.get(stream) ?? []);
      // What was read is out of date once an earlier enrolment has written, so one that waits reads again.
      const result =
        earlier.length === 0 ? enrol(app, enrolment, located) : Promise.all(earlier).then(() => enrol(app, enrolment));
      if (earlier.length > 0) {
        // A later row may reach this person by an address that only an earlier row named, and must wait for this one too.
        for (const [stream, last] of lastOnStream) if (earlier.includes(last)) streams.push(stream);
      }
      for (const stream of streams) lastOnStream.set(stream, result);
      return result;
    }),
  );
}

async function locateAll(
  app: App,
  enrolments: readonly Enrolment[],
): Promise<{ enrolment: Enrolment; located: Located }[]> {
  const all: { enrolment: Enrolment; located: Located }[] = [];
  for (let from = 0; from < enrolments.length; from += readsAtOnce) {
    const some = enrolments.slice(from, from + readsAtOnce);
    all.push(
      ...(await Promise.all(some.map(async (enrolment) => ({ enrolment, located: await locate(app, enrolment) })))),
    );
    // An embedded store answers at once, so without this pause no timer or socket would get a turn.
    await app.clock.sleep(0);
  }
  return all;
}

const streamsOf = ({ target, addresses }: Located): string[] => [
  streamOf(subscriber, target.id),
  ...addresses.flatMap(({ streamId, owner }) => [
    streamOf(address, streamId),
    ...(owner ? [streamOf(subscriber, owner.id)] : []),
  ]),
];
