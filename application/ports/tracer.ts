/** W3C trace context, as a producer sent it. */
export interface TraceContext {
  traceparent?: string;
  tracestate?: string;
}

/** Ids and counts only, as in logs. */
type SpanAttributes = Record<string, string | number | boolean | undefined>;

export interface Span {
  child(name: string, attributes?: SpanAttributes): Span;
  /** A `failure` marks the span as an error. */
  end(failure?: string): void;
}

export interface Tracer {
  /** Continues the producer's trace, or starts one when there is none. */
  receive(name: string, producer: TraceContext, attributes: SpanAttributes): Span;
}

export const noSpan: Span = { child: () => noSpan, end: () => undefined };

export const noTracer: Tracer = { receive: () => noSpan };
