/** Ids, counts and causes. Never a token, a name, an address or message text. */
export type LogFields = Record<string, string | number | boolean | Error | undefined>;

export interface Logger {
  debug(fields: LogFields, message: string): void;
  info(fields: LogFields, message: string): void;
  warn(fields: LogFields, message: string): void;
  error(fields: LogFields, message: string): void;
}

/** A metric, declared as data beside the code that reports it. */
export interface Metric {
  name: string;
  help: string;
  labels?: readonly string[];
  /** For histograms. */
  buckets?: readonly number[];
}

type Labels = Record<string, string>;

export interface Metrics {
  add(counter: Metric, labels?: Labels, amount?: number): void;
  set(gauge: Metric, value: number, labels?: Labels): void;
  observe(histogram: Metric, value: number, labels?: Labels): void;
  /** Everything reported so far, in the Prometheus text format. */
  render(): Promise<string>;
}

export const asError = (thrown: unknown): Error => (thrown instanceof Error ? thrown : new Error(String(thrown)));
