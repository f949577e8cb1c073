import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';

/** Figures by name, and when the first and the last of them happened. */
export type KeptCell = Partial<Record<string, number>> & { first: number; last: number };

/**
 * One row of the reports' totals, written into the log so that the events behind it may be deleted. `TotalsKept` tells
 * what the row held at the `TotalsMarked` just before it, so nothing that was counted in between is lost.
 */
export type KeptTotalsEvent = { type: 'TotalsMarked'; owner: string } | { type: 'TotalsKept'; cells: KeptCell[] };

export const keptTotals: Aggregate<null, KeptTotalsEvent> = { prefix: 'totals', initial: null, evolve: () => null };

export const mark = (owner: string): Decision<KeptTotalsEvent> => emit({ type: 'TotalsMarked', owner });
