import { type ReadStreamOptions, type StreamingRead, StreamNotFoundError } from '@eventstore/db-client';
import { logStart, type Position } from '../../../application/ports/event-log.js';
import type { Connection, Line } from './connection.js';
import { isSystem, positionOf, type StoredRecord } from './records.js';

const systemEventsPerPage = 64;

export function readStream(connection: Connection, stream: string, range: ReadStreamOptions): Promise<StoredRecord[]> {
  return connection.call((line) => collect(line, line.client.readStream(stream, { ...line.options, ...range })));
}

export async function readLast(connection: Connection, stream: string): Promise<StoredRecord | undefined> {
  const [record] = await readStream(connection, stream, { direction: 'backwards', fromRevision: 'end', maxCount: 1 });
  return record;
}

/** Reads one record, and looks further back only through system events that it has not seen before. */
export function headReader(connection: Connection): () => Promise<Position> {
  let known: { newestId: string; head: Position } | undefined;

  const readBefore = (record: StoredRecord | undefined, maxCount: number): Promise<StoredRecord[]> =>
    connection.call((line) => {
      const fromPosition = record?.position ?? 'end';
      return collect(line, line.client.readAll({ ...line.options, direction: 'backwards', fromPosition, maxCount }));
    });

  async function searchBack(newest: StoredRecord): Promise<Position> {
    for (let page = [newest]; page.length > 0; page = await readBefore(page.at(-1), systemEventsPerPage)) {
      for (const record of page) {
        if (!isSystem(record)) return positionOf(record);
        if (record.id === known?.newestId) return known.head;
      }
    }
    return logStart;
  }

  return async () => {
    const [newest] = await readBefore(undefined, 1);
    if (!newest) return logStart;
    const head = await searchBack(newest);
    known = { newestId: newest.id, head };
    return head;
  };
}

function collect(line: Line, read: StreamingRead<{ event?: StoredRecord }>): Promise<StoredRecord[]> {
  return new Promise((resolve, reject) => {
    const records: StoredRecord[] = [];
    // Reads ignore their deadline, so one that we gave up on would stay open.
    line.onRelease = () => void read.cancel().catch(reject);
    read.on('data', ({ event }) => event && records.push(event));
    read.on('error', (error) => (error instanceof StreamNotFoundError ? resolve([]) : reject(error)));
    read.on('end', () => {
      line.onRelease = undefined;
      resolve(records);
    });
  });
}
