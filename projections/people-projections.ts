import { listProjection } from './lists.js';
import type { Projection } from './projection.js';
import { sourcePolicyProjection } from './source-policies.js';

export const peopleProjections: readonly Projection[] = [listProjection, sourcePolicyProjection];
