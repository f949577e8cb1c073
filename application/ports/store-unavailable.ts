/** A store is down, full or too slow. It fails no job: workers wait, and the API answers 503. */
export class StoreUnavailable extends Error {
  override readonly name = 'StoreUnavailable';

  /** `reason` is shown to the operator, so it holds no credentials. */
  constructor(
    readonly store: string,
    reason: string,
    options?: ErrorOptions,
  ) {
    super(`${store} is unavailable: ${reason}`, options);
  }
}
