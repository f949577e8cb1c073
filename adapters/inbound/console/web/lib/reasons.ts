import type { Reason } from '../../../../../domain/kernel/reason.js';
import { wordReason as word } from '../../../wording/reasons.js';
import type { Broadcast } from './types.js';
import { say } from './words.js';

/** Any answer that may have a reason. */
type Reasoned = Partial<Pick<Broadcast, 'reasonParts'>>;

/** Its reason in the reader's language, or nothing if it has none. */
export function wordReason({ reasonParts = [] }: Reasoned): string {
  const reason = reasonParts.reduceRight<Reason | undefined>((cause, part) => ({ ...part, cause }), undefined);
  return reason ? word(reason, say) : '';
}

export const wordCode = (code: Reason['code']): string => word({ code }, say);

export const duplicateNote = say('Возможен повтор', 'Possible duplicate');
