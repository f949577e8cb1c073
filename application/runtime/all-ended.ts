/** Like `Promise.all`, but it fails only once all have ended, so that no append of a failed pass outlives it. */
export async function allEnded(work: readonly Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) if (result.status === 'rejected') throw result.reason;
}
