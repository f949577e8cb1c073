import type { Projection } from './projection.js';

export const publicationProjections: readonly Projection[] = [];
