/** A record as its producer wrote it. A header's name may repeat. */
export interface RawRecord {
  key: Buffer | null;
  value: Buffer | null;
  headers: [name: string, value: Buffer | null][];
}

export interface DeadLetterTopics {
  /** Resolves once the broker has them all. After a failure it may have some. */
  publish(topic: string, records: readonly RawRecord[]): Promise<void>;
}
