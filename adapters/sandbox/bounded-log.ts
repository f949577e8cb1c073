export interface BoundedLog<T> {
  /** Always the same array, oldest first, so a reference to it stays live. */
  readonly items: T[];
  add(item: T): void;
}

/** When full, drops its oldest tenth at once: shifting a large array on every add would be slow. */
export function boundedLog<T>(limit: number, onDrop?: (item: T) => void): BoundedLog<T> {
  const items: T[] = [];
  return {
    items,
    add(item) {
      if (items.length >= limit) for (const dropped of items.splice(0, Math.ceil(limit / 10))) onDrop?.(dropped);
      items.push(item);
    },
  };
}
