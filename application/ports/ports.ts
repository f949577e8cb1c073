import type { Projection } from '../../projections/kernel/projection.js';
import type { Clock, Randomness } from './clock.js';
import type { DocumentStore } from './document-store.js';
import type { EventLog, Upcast } from './event-log.js';
import type { LeaseStore } from './lease-store.js';
import type { MailCompiler } from './mail-compiler.js';
import type { Logger, Metrics } from './observability.js';
import type { Sender } from './sender.js';
import type { WorkingState } from './working-state.js';

export interface Ports {
  log: EventLog;
  upcast: Upcast;
  documents: DocumentStore;
  projections: readonly Projection[];
  leases: LeaseStore;
  workingState: WorkingState;
  clock: Clock;
  random: Randomness;
  logger: Logger;
  metrics: Metrics;
  /** Compiles a long mail without holding this thread. Without it, that is done in place. */
  compileApart?: MailCompiler;
  senders: readonly Sender[];
  /** The service's own zone, which is also that of anyone who has none. */
  timezone: string;
  /** Where links in messages lead back to. */
  publicUrl?: string;
}
