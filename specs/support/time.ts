/** A time for the API, counted from now. */
export const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();
