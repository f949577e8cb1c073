import { assetProjection, linkProjection, templateProjection } from './mail-library.js';
import { engagementProjection, sentTimelineProjection } from './mail-statistics.js';
import type { Projection } from './projection.js';

export const mailProjections: readonly Projection[] = [
  templateProjection,
  assetProjection,
  linkProjection,
  engagementProjection,
  sentTimelineProjection,
];
