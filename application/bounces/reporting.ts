import type { MailReport } from '../../domain/bounce.js';

/** Where the readers take what they find. */
export interface Reporting {
  isOurs: (messageId: string) => Promise<boolean>;
  /** Safe to repeat. Throws when it cannot record, and the reader then stays where it was. */
  report: (messageId: string, report: MailReport) => Promise<void>;
}
