import { proposedCorrection } from '../../domain/broadcasts/approval.js';
import { specOf } from '../../domain/broadcasts/broadcast-rules.js';
import type { Broadcast } from '../../domain/broadcasts/broadcast.js';
import type { Refused } from '../../domain/kernel/result.js';
import { ifStale, type Seen, versionOf } from '../runtime/versions.js';

/** Sending a draft changes it too, since a change that was meant for the draft would alter what is going out. */
export const broadcastVersion = (state: Broadcast): string =>
  versionOf({ ...specOf(state), draft: state.status === 'draft', correction: proposedCorrection(state) });

export const ifChangedSince = (seen: Seen, state: Broadcast): Refused | undefined =>
  seen && ifStale(seen, broadcastVersion(state));
