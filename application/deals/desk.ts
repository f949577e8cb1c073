import { noTracer, type Tracer } from '../ports/tracer.js';
import type { App } from '../runtime/app.js';
import { type InTurn, takingTurns } from '../runtime/in-turn.js';

/** What the deal use cases of one process share. */
export interface Desk {
  app: App;
  tracer: Tracer;
  /** Runs one piece of work at a time for each deal, so that this process's writers queue rather than conflict. */
  inTurn: InTurn;
}

export const openDesk = (app: App, tracer: Tracer = noTracer): Desk => ({ app, tracer, inTurn: takingTurns() });
