import type { ReplyEvent } from '../../domain/conversations/reply.js';
import { parseStream, streamOf } from '../../domain/kernel/aggregate.js';
import { retention, retentionId } from '../../domain/kernel/retention.js';
import type { MessageEvent } from '../../domain/messages/message.js';
import { subscriber } from '../../domain/people/subscriber.js';
import type { CustomEventEvent } from '../../domain/sequences/custom-event.js';
import type { RowStore } from '../ports/document-store.js';
import { logStart, type Position, type RecordedEvent } from '../ports/event-log.js';
import type { App } from '../runtime/app.js';
import { findInstallation, installationStream } from '../runtime/installation.js';
import { readLog } from '../runtime/read-log.js';
import { loadLast } from '../runtime/streams.js';
import { type BackupSummary, checkBackup, decodeBackup, encodeBackup, type Lines } from './backup-format.js';
import { isOurs } from './catalogue.js';
import { cutKinds, erasureRequests, isMarker } from './erased.js';
import type { OnStage } from './stages.js';
import { type Entry, renumbered } from './stream-order.js';

/** A file that nobody else sees until the backup has succeeded. */
export interface DraftFile {
  /** Replaces the content once `text` has ended, so `text` may be made from `lines`. */
  write: (text: AsyncIterable<string>) => Promise<void>;
  lines: Lines;
}

interface BackupOptions {
  scratch: RowStore;
  /** Other applications may write to this store too. */
  shared: boolean;
  onStage: OnStage;
}

interface BackupReport extends BackupSummary {
  /** Events of other applications, and one of their streams. */
  foreign: { events: number; example?: string };
}

/** Writes the log as it is now, without what erased people left in it, and reads the file back. */
export async function backUp(app: App, file: DraftFile, options: BackupOptions): Promise<BackupReport> {
  if (!(await findInstallation(app))) {
    throw new Error('There is nothing to back up: the event log is empty. Check VESTNIK_DATA_DIR and EVENTSTORE_URL.');
  }
  const takenAt = new Date(app.clock.now()).toISOString();
  const round = await loadLast(app, retention, retentionId);
  const head = await app.log.head();
  const foreign: BackupReport['foreign'] = { events: 0 };

  async function* events(): AsyncGenerator<RecordedEvent[]> {
    yield* between(app, logStart, head);
    // Retention may have deleted streams before they were reached, and what stands for them is then further on.
    const { revision } = await loadLast(app, retention, retentionId);
    if (round.state !== 'RoundFinished' || revision !== round.revision) yield* between(app, head, await app.log.head());
  }

  async function* entries(): AsyncGenerator<Entry[]> {
    let [count, installationRevision] = [0, 0];
    for await (const batch of events()) {
      yield batch.flatMap((recorded): Entry[] => {
        const { stream, event } = recorded;
        if (options.shared && !isOurs(stream)) {
          foreign.events++;
          foreign.example ??= stream;
          return [];
        }
        if (stream !== installationStream) return [recorded];
        // The marks of a restore are about this store, not about the data.
        return event.type.startsWith('Restore') ? [] : [{ ...recorded, revision: installationRevision++ }];
      });
      options.onStage('Writing', (count += batch.length));
    }
  }

  const requests = erasureRequests(app);
  const erased = new Set(await requests());
  const write = (without: ReadonlySet<string>, batches: AsyncIterable<Entry[]>): Promise<void> =>
    file.write(encodeBackup(takenAt, renumbered(options.scratch, withoutErased(app, without, batches))));
  await write(erased, entries());
  // Whoever was erased meanwhile may be partly in the file. A second pass reads only the file, so it is the last.
  const late = new Set([...(await requests())].filter((stream) => !erased.has(stream)));
  if (late.size > 0) await write(late, decodeBackup(file.lines));
  return { ...(await checkBackup(file.lines, options.scratch, options.onStage)), foreign };
}

async function* between({ storedLog }: App, after: Position, upTo: Position): AsyncGenerator<RecordedEvent[]> {
  for await (const batch of readLog(storedLog, after, upTo)) yield batch.filter(({ position }) => position <= upTo);
}

/**
 * Leaves each of those streams its marker alone, as revision 0. Nothing stored refers to a subscriber's revision, and
 * the marker by itself keeps their addresses suppressed.
 */
async function* withoutErased(
  app: App,
  requested: ReadonlySet<string>,
  batches: AsyncIterable<Entry[]>,
): AsyncGenerator<Entry[]> {
  const [erased, unmarked] = [new Set(requested), new Set(requested)];
  for await (const batch of batches) {
    yield batch.flatMap((entry) => {
      // An erasure that is unfinished, or that format 1 finished, has not named its person's messages yet.
      if (erased.has(ownerOf(entry))) for (const streams of [erased, unmarked]) streams.add(entry.stream);
      if (!isMarker(entry.event)) return erased.has(entry.stream) ? [] : [entry];
      unmarked.delete(entry.stream);
      return [{ ...entry, revision: 0 }];
    });
  }
  for (const stream of unmarked) yield await markerOf(app, stream);
}

/** The stream of the person whose message, reply or custom event begins with this event, or else an empty name. */
function ownerOf({ event }: Entry): string {
  const first = event as Partial<MessageEvent | ReplyEvent | CustomEventEvent> | null;
  if (first?.type === 'ReplyReceived' || first?.type === 'CustomEventReceived' || first?.type === 'RefusedEventKept')
    return streamOf(subscriber, first.subscriberId ?? '');
  const id = first?.type === 'MessageAccepted' ? first.spec?.subscriberId : undefined;
  return id === undefined ? '' : streamOf(subscriber, id);
}

/** For an erasure that had not come as far as this marker when the backup began. */
async function markerOf(app: App, stream: string): Promise<Entry[]> {
  const { prefix, id } = parseStream(stream);
  const marking = await cutKinds.find((kind) => kind.prefix === prefix)?.mark(app, id);
  if (!marking?.ok) return [];
  const [due] = marking.value;
  const { event, envelope } = due ? { event: due, envelope: undefined } : ((await app.storedLog.last(stream)) ?? {});
  return event ? [{ stream, revision: 0, id: app.random.uuid(), event, envelope }] : [];
}
