/**
 * Everyone who is left in the job waits, so the sender has put it down until `until`, on the lane's clock.
 * `requeues` is the job's count of them as the sender saw it: a retry that the sender had not seen voids the deferral.
 * Unless all wait for backoffs, `under` is the key of the limits in force, and a change of those voids it too.
 */
export type DeferralEvent = { type: 'JobDeferred'; until: number; requeues: number; under?: string };

/** One stream for each job. Only the newest event matters, so the stream is never folded. */
export const deferralStream = { prefix: 'deferral' };
