export type Trigger =
  /** Without a tag, any /start. Without a sender, any bot. */
  | { type: 'started'; tag?: string; sender?: string }
  /** `list` is the list's key. */
  | { type: 'list-joined'; list: string }
  | { type: 'stage-reached'; stage: number }
  /** With `repeat`, a person enters again for each event. */
  | { type: 'event'; name: string; repeat?: boolean };

/** `happened` describes an event as a trigger with every key filled in. A key that `trigger` omits matches anything. */
export function meets(happened: Trigger, trigger: Trigger): boolean {
  const facts: Record<string, unknown> = happened;
  return Object.entries<unknown>(trigger).every(
    ([key, value]) => key === 'repeat' || value === undefined || facts[key] === value,
  );
}

export const isSameTrigger = (one: Trigger, other: Trigger): boolean => meets(one, other) && meets(other, one);

export const repeats = (trigger: Trigger): boolean => trigger.type === 'event' && trigger.repeat === true;
