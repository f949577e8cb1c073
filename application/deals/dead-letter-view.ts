import type { LetterStatus, RecordKind } from '../../domain/deals/dead-letter.js';
import { type ShownReason, showReason } from '../../domain/kernel/reason.js';
import type { DeadLetterRow } from '../../projections/deals/dead-letters.js';
import type { RawRecord } from '../ports/dead-letter-topic.js';
import { toBase64 } from './kept-records.js';

/** As both the API and the command print it. */
export interface LetterView extends ShownReason {
  id: string;
  status: LetterStatus;
  code: string;
  messageId: string | null;
  dealId: string | null;
  documentId: string | null;
  origin: { kind: RecordKind; topic: string; partition: number | null; offset: string | null };
  copied: boolean;
  createdAt: string;
}

/** All in base64. */
interface OriginalView {
  key: string | null;
  value: string | null;
  headers: { name: string; value: string | null }[];
}

export function viewLetter(letter: DeadLetterRow): LetterView {
  const { id, status, code, reason, messageId = null, dealId = null, documentId = null, copied } = letter;
  const { kind, topic, partition = null, offset = null } = letter.record.origin;
  const origin = { kind, topic, partition, offset };
  const createdAt = new Date(letter.at).toISOString();
  return { id, status, code, ...showReason(reason), messageId, dealId, documentId, origin, copied, createdAt };
}

export const viewOriginal = ({ key, value, headers }: RawRecord): OriginalView => ({
  key: toBase64(key),
  value: toBase64(value),
  headers: headers.map(([name, bytes]) => ({ name, value: toBase64(bytes) })),
});
