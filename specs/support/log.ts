import { type EventLog, logStart, type RecordedEvent } from '../../application/ports/event-log.js';
import { readLog } from '../../application/runtime/read-log.js';

/** Every event up to the present head, from the start or after a position. */
export async function wholeLog(log: EventLog, after = logStart) {
  const events: RecordedEvent[] = [];
  for await (const batch of readLog(log, after, await log.head())) events.push(...batch);
  return events;
}
