export interface HeldLease {
  holder: string;
  /** What the holder said of itself when it last renewed. */
  note: string;
}

/** Expiry is judged by the store's clock. Calls throw `StoreUnavailable` when the store cannot serve them. */
export interface LeaseStore {
  /** Takes a lease that is free or expired, or renews the holder's own. */
  acquire(name: string, holder: string, ttlMs: number, note: string): Promise<boolean>;
  /** Does nothing unless `holder` has it. */
  release(name: string, holder: string): Promise<void>;
  /** Undefined when it is free or expired. */
  inspect(name: string): Promise<HeldLease | undefined>;
}
