import type { Position, RecordedEvent } from '../../ports/event-log.js';
import { StoreUnavailable } from '../../ports/store-unavailable.js';
import type { App } from '../../runtime/app.js';
import { endOf } from '../../runtime/read-log.js';
import { flawOf, isOurs } from '../catalogue.js';
import { cutFilter } from '../erased.js';
import { project } from '../fold.js';
import type { OnStage } from '../stages.js';
import { clearScratch, gapFinder } from '../stream-order.js';
import { checkMoves, targetsBefore } from './deliveries.js';
import type { VerifyOptions } from './options.js';

/** A fresh projection into the scratch store, which checks each event on its way and can stop at any position. */
export interface Replay {
  /** `target` must not be past the log's head. */
  advanceTo: (target: Position, onStage?: OnStage) => Promise<void>;
  position: () => Position;
  events: () => number;
  /** No event so far was unknown or malformed. */
  readable: () => boolean;
  stop: () => Promise<void>;
}

export async function startReplay(app: App, options: VerifyOptions): Promise<Replay> {
  const { scratch, shared, report } = options;
  let checkpoint = await clearScratch(scratch);
  const reading = new AbortController();
  const batches = app.storedLog.subscribe(checkpoint.position, reading.signal)[Symbol.asyncIterator]();
  const [withoutCut, findGaps] = [cutFilter(app), gapFinder(scratch)];
  let ahead: RecordedEvent[] = [];
  let [events, readable] = [0, true];

  /** What has no type, or an unknown one, is left for `flawOf` to name. */
  function upcast(recorded: RecordedEvent): RecordedEvent {
    const { stream, event } = recorded;
    return { ...recorded, event: ((event as unknown) ? app.upcast(stream, event) : undefined) ?? event };
  }

  function isSound({ stream, revision, event }: RecordedEvent): boolean {
    if (!isOurs(stream) && revision === 0) report(`stream ${stream}: Vestnik has no such kind of stream`);
    const flaw = flawOf(stream, event);
    if (flaw) report(`stream ${stream}, revision ${revision}: ${flaw}`);
    readable &&= !flaw;
    return !flaw;
  }

  async function take(batch: RecordedEvent[], to: Position): Promise<void> {
    const ours = await withoutCut(shared ? batch.filter(({ stream }) => isOurs(stream)) : batch);
    for (const gap of await findGaps(ours, checkpoint)) report(gap);
    const sound = ours.map(upcast).filter(isSound);
    const before = await targetsBefore(scratch, sound);
    const next = await project({ projections: app.projections, rows: scratch }, checkpoint, sound, to);
    if (!next) throw new Error('Something else writes to the scratch store');
    checkpoint = next;
    await checkMoves(app, sound, before, options);
    events += ours.length;
  }

  async function advanceTo(target: Position, onStage?: OnStage): Promise<void> {
    while (checkpoint.position < target) {
      if (ahead.length === 0) {
        const next = await batches.next();
        if (next.done) throw new StoreUnavailable('The event log', 'it was closed in the middle of a read');
        ahead = next.value;
      }
      const batch = ahead.filter(({ position }) => position <= target);
      ahead = ahead.slice(batch.length);
      await take(batch, ahead.length > 0 ? target : endOf(batch));
      onStage?.('Checking events', events);
    }
  }

  return {
    advanceTo,
    position: () => checkpoint.position,
    events: () => events,
    readable: () => readable,
    async stop() {
      reading.abort();
      await batches.return?.();
    },
  };
}
