import { targetFor } from '../../domain/delivery/target.js';
import { isSending, type Send, stepJob } from '../../domain/sequences/step.js';
import { ledger, ledgerId, type LedgerRow } from '../../projections/delivery/ledger.js';
import type { App } from '../runtime/app.js';
import type { EnrolmentView } from './person.js';

export interface StepCopy {
  enrolment: EnrolmentView;
  stepId: string;
  /** As it is now. Undefined for a step that has been removed. */
  send: Send | undefined;
  row: LedgerRow;
}

/** The rows that these enrolments have in the ledgers of their steps. */
export async function stepCopiesOf(app: App, entered: readonly EnrolmentView[]): Promise<StepCopy[]> {
  const wanted = entered.flatMap((enrolment) => {
    const { sequence, subscriberId, entry, done } = enrolment;
    return done.map((stepId) => ({
      enrolment,
      stepId,
      send: sequence.steps.filter(isSending).find(({ id }) => id === stepId)?.send,
      id: ledgerId(stepJob(sequence.id, stepId), targetFor(subscriberId, entry)),
    }));
  });
  const ids = wanted.map(({ id }) => id);
  const rows = await app.documents.getMany(ledger, ids);
  return wanted.flatMap(({ id, ...copy }) => {
    const row = rows.get(id);
    return row ? { ...copy, row } : [];
  });
}
