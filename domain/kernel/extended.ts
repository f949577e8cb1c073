/**
 * `{ ...base, ...more }`, for code that runs for every message or row. When a literal begins with a spread and then
 * adds a field, Node 20 makes a new hidden class for each result, which takes twenty times as long.
 */
export const extended = <Base extends object, const More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More => ({ ...{}, ...base, ...more });
