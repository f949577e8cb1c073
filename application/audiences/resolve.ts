import { type Audience, partsOf, type Segment } from '../../domain/audiences/audience.js';
import { savedSegment } from '../../domain/audiences/saved-segment.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { jobs } from '../../projections/delivery/jobs.js';
import { keepLedger } from '../delivery/expiry.js';
import type { App } from '../runtime/app.js';
import { idOfName } from '../runtime/id-of-name.js';
import { load } from '../runtime/streams.js';
import { withListKeys } from './known-lists.js';

/** These keep a segment within what one query of either store can hold. */
const maxParts = 30;
const maxFieldConditions = 100;

/** A fault inside a saved segment is told at the field that names it, since the request has nothing deeper. */
const asWritten = (path: string): string => path.replace(/\.definition\..*/, '.saved');

const tooLarge = (field: string): Refused =>
  refuse(
    'invalid',
    'segment-too-large',
    `A segment has at most ${maxParts} parts and ${maxFieldConditions} conditions on fields, with the saved segments that it names`,
    { field, details: { parts: maxParts, fields: maxFieldConditions } },
  );

/**
 * Makes a segment from outside fit to be stored or counted: each saved segment that it names is copied in as it is now,
 * and each broadcast must exist. `field` is its path in the input, and `ownName` the name that it is being saved under.
 */
export async function resolveSegment(
  app: App,
  segment: Segment,
  field: string,
  ownName?: string,
): Promise<Result<Segment>> {
  let parts = 0;

  async function resolve({ definition, ...part }: Segment, path: string, within: string[]): Promise<Result<Segment>> {
    if (++parts > maxParts) return tooLarge(field);
    const anyOf: Segment[] = [];
    for (const [place, each] of (part.anyOf ?? []).entries()) {
      const resolved = await resolve(each, `${path}.anyOf.${place}`, within);
      if (!resolved.ok) return resolved;
      anyOf.push(resolved.value);
    }
    const own = { ...part, ...(part.anyOf && { anyOf }) };
    const name = part.saved;
    if (name === undefined) return ok(own);
    const about = { field: asWritten(`${path}.saved`), details: { name } };
    if (within.includes(name))
      return refuse('invalid', 'segment-circular', `The segment "${name}" would include itself`, about);
    const { state } = await load(app, savedSegment, idOfName(name));
    if (!state) return refuse('invalid', 'segment-not-found', `There is no segment named "${name}"`, about);
    const copied = await resolve(state.segment, `${path}.definition`, [...within, name]);
    return copied.ok ? ok({ ...own, definition: copied.value }) : copied;
  }

  const resolved = await resolve(segment, field, ownName === undefined ? [] : [ownName]);
  if (!resolved.ok) return resolved;
  const fieldNames = partsOf(resolved.value).flatMap(({ part }) => Object.keys(part.fields ?? {}));
  if (fieldNames.length > maxFieldConditions) return tooLarge(field);
  return (await unknownBroadcast(app, resolved.value, field)) ?? resolved;
}

/** Nobody has clicked in a broadcast whose id is mistyped or whose ledger is gone: "did not click" would be everyone. */
export async function unknownBroadcast(
  app: App,
  segment: Segment | undefined,
  field: string,
): Promise<Refused | undefined> {
  for (const { path, part } of partsOf(segment, field)) {
    const id = part.engagement?.broadcastId;
    if (id === undefined) continue;
    await app.readModels.catchUp();
    const about = { field: asWritten(`${path}.engagement.broadcastId`) };
    if ((await app.documents.get(jobs, id))?.kind !== 'broadcast') {
      return refuse(
        'invalid',
        'broadcast-not-sent',
        `No broadcast with the id "${id}" has been sent or scheduled`,
        about,
      );
    }
    if (await keepLedger(app, id)) {
      const message = `The record of who got the broadcast "${id}" has expired, so no segment can ask about it`;
      return refuse('invalid', 'segment-expired', message, about);
    }
  }
  return undefined;
}

/** An audience from outside passes through here before it is stored or counted. */
export async function resolveAudience(app: App, audience: Audience): Promise<Result<Audience>> {
  const keyed = await withListKeys(app, audience);
  if (!keyed.segment) return ok(keyed);
  const segment = await resolveSegment(app, keyed.segment, 'audience.segment');
  return segment.ok ? ok({ ...keyed, segment: segment.value }) : segment;
}

/** As it was written: saved segments are only named. */
export const unresolved = ({ definition, ...segment }: Segment): Segment => ({
  ...segment,
  ...(segment.anyOf && { anyOf: segment.anyOf.map(unresolved) }),
});
