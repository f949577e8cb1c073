import RequestQueue from 'kafkajs/src/network/requestQueue/index.js';

const quieted = Symbol.for('vestnik.quieted');

/**
 * kafkajs 2.2.4 looks at each connection's queue of requests every millisecond, even when it is empty. A request that
 * joins the queue sets that timer itself, so an empty queue needs none.
 */
export function quietIdleConnections(): void {
  const { prototype } = RequestQueue;
  if (quieted in prototype) return;
  const schedule = prototype.scheduleCheckPendingRequests;
  Object.assign(prototype, {
    [quieted]: true,
    scheduleCheckPendingRequests(this: RequestQueue): void {
      if (this.pending.length > 0) schedule.call(this);
    },
  });
}
