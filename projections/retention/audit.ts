import { asset } from '../../domain/content/asset.js';
import { expiry } from '../../domain/delivery/expiry.js';
import { message } from '../../domain/messages/message.js';
import { auditTrail, entryFor, rowId } from '../audit/trail.js';
import { projection, remove } from '../kernel/projection.js';

/**
 * Keeps the audit lines of an expired message or file. They get new ids, so that a later upload of the same file cannot
 * overwrite them.
 */
export const keptActsProjection = projection(expiry, {
  version: 'kept-acts-1',
  collections: [auditTrail],
  project(event, source) {
    if (!('acts' in event)) return [];
    const { prefix } = event.type === 'FileExpired' ? asset : message;
    const { id: subjectId } = source;
    return event.acts.flatMap(({ revision, action, by, at }) => {
      const place = { id: `${subjectId}/${source.revision}`, revision };
      return [
        remove(auditTrail, { field: 'id', eq: rowId(prefix, subjectId, revision) }),
        entryFor(expiry.prefix, place, { recordedAt: at, by }, { action, subjectId, particulars: [] }),
      ];
    });
  },
});
