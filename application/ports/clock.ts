/** The wall clocks of any two processes are taken to differ by no more than this. */
export const maxClockSkewMs = 1000;

export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  /** Milliseconds from an arbitrary origin, never set back. For pacing and deadlines. */
  elapsed(): number;
  /** Resolves after `ms`, or early when `signal` aborts. `sleep(0)` lets pending I/O run. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export interface Randomness {
  uuid(): string;
  /** That many unguessable bytes, in base64url. */
  token(bytes: number): string;
}
