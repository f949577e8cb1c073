import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import type { Segment } from '../../domain/audiences/audience.js';
import { remove, save, type SavedSegment, savedSegment } from '../../domain/audiences/saved-segment.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { savedSegments } from '../../projections/audiences/saved-segments.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import type { App } from '../runtime/app.js';
import { idOfName } from '../runtime/id-of-name.js';
import { execute, load } from '../runtime/streams.js';
import { ifStale, type Seen, versionOf } from '../runtime/versions.js';
import { widensByMistake } from './known-fields.js';
import { resolveSegment, unresolved } from './resolve.js';

export const segmentVersion = ({ segment }: SavedSegment): string => versionOf(segment);

const ifChangedSince = (seen: Seen, state: SavedSegment | undefined): Refused | undefined =>
  ifStale(seen, state && segmentVersion(state));

/** It takes the place of any segment of that name. */
export async function saveSegment(
  app: App,
  actor: Actor,
  name: string,
  wanted: Segment,
  seen?: Seen,
): Promise<Result<null>> {
  if (!may(actor, 'change segments')) return forbidden('change segments');
  const segment = unresolved(wanted);
  const resolved = await resolveSegment(app, segment, 'segment', name);
  if (!resolved.ok) return resolved;
  const saved = await execute(
    app,
    savedSegment,
    idOfName(name),
    async (state) =>
      ifChangedSince(seen, state) ??
      (await widensByMistake(app, { segment }, state, 'segment')) ??
      save(state, name, segment, app.clock.now()),
  );
  return saved.ok ? ok(null) : saved;
}

export async function getSegment(app: App, actor: Actor, name: string): Promise<Result<SavedSegment>> {
  if (!may(actor, 'read segments')) return forbidden('read segments');
  const { state } = await load(app, savedSegment, idOfName(name));
  return state
    ? ok(state)
    : refuse('not-found', 'segment-not-found', `There is no segment named "${name}"`, { details: { name } });
}

/** What is scheduled has its own copy. A draft or another segment that names it is refused when it is next used. */
export async function deleteSegment(app: App, actor: Actor, name: string, seen?: Seen): Promise<Result<null>> {
  if (!may(actor, 'change segments')) return forbidden('change segments');
  const removed = await execute(
    app,
    savedSegment,
    idOfName(name),
    (state) => ifChangedSince(seen, state) ?? remove(state),
  );
  return removed.ok ? ok(null) : removed;
}

export async function listSegments(app: App, actor: Actor, page: PageRequest): Promise<Result<Page<SavedSegment>>> {
  if (!may(actor, 'read segments')) return forbidden('read segments');
  await app.readModels.catchUp();
  const living = { where: [{ field: 'deleted', eq: false }], orderBy: 'name' } as const;
  return ok(await findPage(app.documents, savedSegments, living, page));
}
