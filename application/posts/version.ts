import type { PostSpec } from '../../domain/posts/post.js';
import type { Repeat } from '../../domain/posts/schedule.js';
import { versionOf } from '../runtime/versions.js';

/** Of a post or a series. */
export function postVersion(state: PostSpec & { sendAt: number; repeat?: Repeat }): string {
  const { content, silent, pin, linkPreview, topicId, onUnknown, expiresAt, sendAt, repeat, tracking } = state;
  return versionOf({ content, silent, pin, linkPreview, topicId, onUnknown, expiresAt, sendAt, repeat, tracking });
}
