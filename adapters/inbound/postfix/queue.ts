import type { LogLine } from './line.js';

export interface Queue<Mail> {
  /** By key, oldest first. */
  mails: Map<string, Mail>;
  /** The origins that have a queue of their own. */
  instances: Set<string>;
}

const maxInstances = 100;

/**
 * Names the mail that a line is about: a queue id means something only within one instance of Postfix. A transport
 * may log under a name of its own (`-o syslog_name=postfix-slow`), and is told from an instance by never taking mail in.
 */
export function keyOf({ mails, instances }: Queue<unknown>, { origin, queueId, said }: LogLine): string {
  const own = `${queueId} ${origin}`;
  if (instances.has(origin)) return own;
  if (said.kind === 'identified' || said.kind === 'queued') {
    if (instances.size >= maxInstances) dropOldest(instances);
    instances.add(detached(origin));
    return own;
  }
  const [only, another] = [...instances].map((name) => `${queueId} ${name}`).filter((key) => mails.has(key));
  return said.kind !== 'released' && only !== undefined && another === undefined ? only : own;
}

function dropOldest(names: Set<string>): void {
  const [oldest] = names;
  if (oldest !== undefined) names.delete(oldest);
}

/** Copies a substring. In V8 a substring keeps its whole source in memory, and these are kept for days. */
export const detached = (piece: string): string => Buffer.from(piece).toString();
