import { targetOf } from '../../../domain/delivery/delivery.js';
import { type Eligibility, withinLimits } from '../../../domain/delivery/eligibility.js';
import { isLimited } from '../../../domain/delivery/limits.js';
import { type CountedCopies, readCountedCopies } from '../../../projections/delivery/counted-copies.js';
import { ledgerId } from '../../../projections/delivery/ledger.js';
import type { ChunkWriter } from '../jobs/chunk-writer.js';
import type { Prepared, Reader } from '../jobs/job-kind.js';
import type { Supply } from '../jobs/supply.js';
import type { Place } from './own-attempts.js';

/**
 * Applies the cap and quiet hours to one batch. Nothing may be awaited between asking about a target and taking its
 * place, or the other tier's dispatcher could take the same place.
 */
export interface Admission {
  ask: (target: string, reader: Reader | undefined) => Eligibility;
  /** Undefined when the copy counts against no cap. */
  takePlace: (target: string, reader: Reader | undefined) => Place | undefined;
  /** The key of the limits that it answers by. */
  under: string;
}

/** How long a target waits to see whether another job's attempt gives its place back. */
const inFlightWaitMs = 200;
const backCountWaitMs = 100;

const idsOf = ({ person }: Reader): string[] => [person.id, ...(person.absorbed ?? [])];

/** It reads only when a cap applies. Undefined when the batch must wait until earlier copies have been counted. */
export async function admissionFor(
  run: Supply,
  writer: ChunkWriter,
  prepared: readonly Prepared[],
): Promise<Admission | undefined> {
  const { app, lane, job, ownAttempts } = run;
  const limits = run.limits.now();
  const counts = (reader: Reader | undefined): reader is Reader => limits.cap !== null && isLimited(reader?.category);
  const capped = prepared.flatMap((item) => ('reader' in item && counts(item.reader) ? idsOf(item.reader) : []));
  if (capped.length > 0 && run.limits.countedBackFor !== limits) {
    run.targets.postponeAll(backCountWaitMs);
    return undefined;
  }
  const stored = capped.length > 0 ? await readCountedCopies(app.documents, lane.id, capped) : undefined;

  function ask(target: string, reader: Reader | undefined): Eligibility {
    if (!reader) return { send: true };
    const now = app.clock.now();
    const { cappedSince = now } = targetOf(writer.chunk(), target) ?? {};
    const given = (copies: CountedCopies): Eligibility => {
      // A resend does not meet its own earlier attempt.
      const { [ledgerId(job.id, target)]: own, ...others } = copies;
      const person = { timezone: reader.person.timezone, counted: Object.values(others) };
      const message = { category: reader.category, waitsForRoomSince: reader.waitsForRoom && cappedSince };
      return withinLimits(person, message, limits, now);
    };
    if (!stored) return given({});
    const { settled, flying } = ownAttempts.over(stored(idsOf(reader)), idsOf(reader));
    const answer = given(settled);
    const hangsOnOthers = 'send' in answer && !('send' in given({ ...settled, ...flying }));
    return hangsOnOthers ? { deferUntil: now + inFlightWaitMs } : answer;
  }

  return {
    ask,
    takePlace: (target, reader) =>
      counts(reader) ? ownAttempts.take(reader.person.id, ledgerId(job.id, target), app.clock.now()) : undefined,
    under: limits.key,
  };
}
