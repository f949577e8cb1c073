import { createHash } from 'node:crypto';

/** The id of the stream of something that its owner names. Such a name may hold anything, and a stream's may not. */
export const idOfName = (name: string): string => createHash('sha256').update(name).digest('hex').slice(0, 32);
