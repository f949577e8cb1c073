import type { Projection } from './projection.js';
import { chatProjection } from './publication-chats.js';
import { seriesProjection } from './publication-series.js';
import { publicationProgressProjection, publicationProjection } from './publications.js';

export const publicationProjections: readonly Projection[] = [
  publicationProjection,
  publicationProgressProjection,
  seriesProjection,
  chatProjection,
];
