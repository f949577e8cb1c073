/** The wall clocks of any two processes are taken to differ by no more than this. */
export const maxClockSkewMs = 1000;

/** As much of an `AbortSignal` as a sleep needs. */
export interface Interruption {
  readonly aborted: boolean;
  addEventListener(type: 'abort', listener: () => void): void;
  removeEventListener(type: 'abort', listener: () => void): void;
}

export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  /** Milliseconds from an arbitrary origin, never set back. For pacing and deadlines. */
  elapsed(): number;
  /** Resolves after `ms`, or early when `signal` aborts. `sleep(0)` lets pending I/O run. */
  sleep(ms: number, signal?: Interruption): Promise<void>;
}

export interface Randomness {
  uuid(): string;
  /** That many unguessable bytes, in base64url. */
  token(bytes: number): string;
}
