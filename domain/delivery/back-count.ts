export type EarlierCopy = [job: string, target: string, at: number];

/**
 * Copies are counted as they go only while there is a cap. When one is set, the lane's driver counts back over its
 * window. `CountedBack` says that it has done so for `hours`, for the cap that was turned on at `capSetAt`.
 */
export type BackCountEvent =
  { type: 'EarlierCopiesCounted'; copies: EarlierCopy[] } | { type: 'CountedBack'; capSetAt: number; hours: number };

/** One stream for each lane. Only the newest event is decided on, so the stream is never folded. */
export const backCountStream = { prefix: 'backcount' };
