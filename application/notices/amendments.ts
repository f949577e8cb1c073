import { parseAmendmentJob } from '../../domain/amendments/amendment.js';
import { keyOf, type Reason } from '../../domain/kernel/reason.js';
import { post, postIdOf } from '../../domain/posts/post.js';
import { type AmendmentReport, amendmentsOf } from '../amendments/report.js';
import { readLedger } from '../broadcasts/ledger.js';
import type { App } from '../runtime/app.js';
import { load } from '../runtime/streams.js';

export interface AmendmentView extends AmendmentReport {
  kind: 'recall' | 'correction';
  /** Why copies could not be amended: the different reasons among the first failures. */
  reasons: Reason[];
}

const failuresRead = 200;

export async function viewAmendment(app: App, job: string): Promise<AmendmentView | undefined> {
  const { source, version } = parseAmendmentJob(job);
  const asked = version === undefined ? ({ recalled: true } as const) : { correctedTo: version };
  const { recall, correction } = await amendmentsOf(app, source, asked);
  const report = recall ?? correction;
  if (!report) return undefined;
  const failures =
    report.stats.failed > 0 ? await readLedger(app, job, { status: 'failed', limit: failuresRead }) : undefined;
  const reasons = new Map(failures?.items.flatMap(({ reason }) => (reason ? [[keyOf(reason), reason]] : [])));
  const postId = postIdOf(source);
  const earlierDoubts = postId === undefined ? 0 : ((await load(app, post, postId)).state?.earlierDoubts ?? 0);
  return {
    ...report,
    inDoubt: report.inDoubt + earlierDoubts,
    kind: recall ? 'recall' : 'correction',
    reasons: [...reasons.values()],
  };
}
