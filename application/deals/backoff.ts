/** 1 s after the first failure, doubling to 60 s. */
export const backoffMs = (failures: number): number => Math.min(60_000, 1000 * 2 ** (failures - 1));
