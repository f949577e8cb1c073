import type { Projection } from './projection.js';

export const bounceProjections: readonly Projection[] = [];
