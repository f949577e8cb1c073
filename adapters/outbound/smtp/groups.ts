/** The longest that an outcome is kept back. A crash in that time leaves its mail in doubt. */
const maxHeldMs = 50;

/**
 * While the connections have work in hand, outcomes are told in groups, so that one write to the log serves many. Each
 * waits for what the returned function gives. A group goes once it is as large as the backlog, which then keeps the
 * connections busy while the lane records the next attempts.
 */
export function outcomeGroups(backlog: () => number): () => Promise<void> {
  const held: (() => void)[] = [];
  let timer: NodeJS.Timeout | undefined;

  function tell(): void {
    clearTimeout(timer);
    for (const release of held.splice(0)) release();
  }

  return () =>
    new Promise((release) => {
      if (held.push(release) >= backlog()) tell();
      else if (held.length === 1) timer = setTimeout(tell, maxHeldMs);
    });
}
