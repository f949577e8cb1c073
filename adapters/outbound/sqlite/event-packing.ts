import type { DomainEvent } from '../../../domain/kernel/aggregate.js';

/**
 * The events that every delivery adds, each as its type and its fields in order. They are stored as a list of values,
 * after the shape's place here, so shapes may be added at the end and never changed. Any other event keeps its names.
 */
const shapes: readonly (readonly [type: string, ...fields: string[]])[] = [
  ['RecipientDelivered', 'target', 'messageIds', 'at', 'account'],
  ['AttemptsStarted', 'targets', 'contentVersion', 'at', 'countedOn'],
];

export function packEvent(event: DomainEvent): string {
  const place = shapes.findIndex(([type]) => type === event.type);
  const shape = shapes[place];
  if (!shape) return JSON.stringify(event);
  const values: unknown[] = Object.values(event);
  const fits = Object.keys(event).every(
    (key, at) => key === (at === 0 ? 'type' : shape[at]) && values[at] !== undefined,
  );
  return JSON.stringify(fits ? values.with(0, place) : event);
}

/** Whatever is not packed, damage too, comes back as it is. */
export function unpackEvent(stored: unknown): unknown {
  const shape = Array.isArray(stored) && shapes[stored[0] as number];
  if (!shape) return stored;
  const event: Record<string, unknown> = { type: shape[0] };
  for (let at = 1; at < stored.length; at++) event[shape[at] ?? at] = stored[at];
  return event;
}
