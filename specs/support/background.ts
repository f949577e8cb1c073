/** Starts a worker. The result stops it, and resolves once it has ended. */
export function inBackground(work: (signal: AbortSignal) => Promise<unknown>) {
  const stopping = new AbortController();
  const running = work(stopping.signal);
  return () => (stopping.abort(), running);
}
