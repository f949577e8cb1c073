import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Metric, Metrics } from '../../../application/ports/observability.js';

/** `process` adds Node's own memory, CPU and event-loop figures. */
export function createMetrics(options: { process: boolean }): Metrics {
  const registry = new Registry();
  if (options.process) collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });

  function registered<Instrument>(
    Kind: new (config: {
      name: string;
      help: string;
      labelNames: readonly string[];
      registers: Registry[];
    }) => Instrument,
    { name, help, labels = [], buckets }: Metric,
  ): Instrument {
    const known = registry.getSingleMetric(name);
    if (known) return known as Instrument;
    return new Kind({
      name,
      help,
      labelNames: labels,
      registers: [registry],
      ...(buckets && { buckets: [...buckets] }),
    });
  }

  return {
    add: (counter, labels = {}, amount = 1) => registered(Counter, counter).inc(labels, amount),
    set: (gauge, value, labels = {}) => registered(Gauge, gauge).set(labels, value),
    observe: (histogram, value, labels = {}) => registered(Histogram, histogram).observe(labels, value),
    render: () => registry.metrics(),
  };
}
