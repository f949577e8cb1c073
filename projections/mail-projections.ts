import type { Projection } from './projection.js';

export const mailProjections: readonly Projection[] = [];
