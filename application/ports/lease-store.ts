export interface HeldLease {
  holder: string;
  /** What the holder said of itself when it last renewed. */
  note: string;
}

/**
 * Expiry is judged by the store's clock. That clock can be set back, so a lease that ends more than its own term from
 * now is cut to one term by whoever is next refused any lease: some are asked for only once another has been taken.
 * Calls throw `StoreUnavailable` when the store cannot serve them.
 */
export interface LeaseStore {
  /** Takes a lease that is free or expired, or renews the holder's own. */
  acquire(name: string, holder: string, ttlMs: number, note: string): Promise<boolean>;
  /** Does nothing unless `holder` has it. */
  release(name: string, holder: string): Promise<void>;
  /** Undefined when it is free or expired, or was last renewed before the clock was set back by more than its term. */
  inspect(name: string): Promise<HeldLease | undefined>;
}
