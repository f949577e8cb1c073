/** The given values that are not the current ones. */
export const differences = <Changes extends object>(current: object, changes: Changes): Partial<Changes> =>
  Object.fromEntries(
    Object.entries(changes).filter(
      ([field, value]) =>
        value !== undefined && JSON.stringify(value) !== JSON.stringify((current as Record<string, unknown>)[field]),
    ),
  ) as Partial<Changes>;
