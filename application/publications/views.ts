import { withOutcome } from '../../domain/publication-progress.js';
import type { PostStatus, Publication } from '../../domain/publication.js';
import { upcoming } from '../../domain/schedule.js';
import type { Series } from '../../domain/series.js';
import type { Target } from '../../domain/target.js';
import { statusOf } from '../../projections/publications.js';
import { type AmendmentReport, type Amendments, amendmentsOf } from '../amendments/report.js';
import type { App } from '../app.js';
import { calendar } from './calendar.js';

/** While a post waits, `reason` is the trouble that its latest attempt met. */
export interface PostView extends Omit<Publication, 'status'>, Amendments {
  kind: 'post';
  id: string;
  status: PostStatus;
  possibleDuplicate: boolean;
}

export interface SeriesView extends Series {
  kind: 'series';
  id: string;
  nextTimes: number[];
}

export type PublicationView = PostView | SeriesView;

const timesShown = 5;

export async function postView(app: App, id: string, stored: Publication, target: Target): Promise<PostView> {
  const post = withOutcome(stored, target);
  const { recall, correction } = await amendmentsOf(app, post.job, post);
  const allRounds = (report: AmendmentReport | null): AmendmentReport | null =>
    report && { ...report, inDoubt: report.inDoubt + post.earlierDoubts };
  return {
    ...post,
    kind: 'post',
    id,
    status: statusOf(stored, target),
    reason: post.status === 'scheduled' ? (target.reason ?? null) : post.reason,
    possibleDuplicate: post.earlierDoubts > 0 || target.possibleDuplicate === true,
    recall: allRounds(recall),
    correction: allRounds(correction),
  };
}

export const seriesView = (id: string, state: Series): SeriesView => ({
  ...state,
  kind: 'series',
  id,
  nextTimes: upcoming(calendar(state), state.nextAt, timesShown),
});
