import type { Projection } from './projection.js';

export const dealProjections: readonly Projection[] = [];
