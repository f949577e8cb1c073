import type { FieldRange, FieldValue } from '../people/field-values.js';
import type { Profile } from '../people/profile.js';

export type FieldCondition = FieldValue | { in: FieldValue[] } | { present: boolean } | FieldRange;

/** What a person did with their copy of one broadcast. With none of the three, it asks for those who received it. */
export interface EngagementCondition {
  broadcastId: string;
  received?: boolean;
  opened?: boolean;
  clicked?: boolean;
}

/** All of its conditions must hold. It only ever narrows a scope. */
export interface Segment {
  funnelStageMin?: number;
  funnelStageMax?: number;
  /** No activity in that many days. Someone never seen counts as inactive. */
  inactiveDays?: number;
  joinedWithinDays?: number;
  role?: Profile['role'];
  fields?: Record<string, FieldCondition>;
  engagement?: EngagementCondition;
  anyOf?: Segment[];
  /** The name of a saved segment. It matches nobody until `definition` holds a copy of that. */
  saved?: string;
  definition?: Segment;
}

export type Scope = { leaderId: string } | { lists: string[] } | { everyone: true };

export type Audience = Scope & { excludeLists?: string[]; segment?: Segment };

/** Whether it takes in, or leaves out, the members of the list with this key. */
export const namesList = (audience: Audience, key: string): boolean =>
  ('lists' in audience && audience.lists.includes(key)) || (audience.excludeLists?.includes(key) ?? false);

export interface SegmentPart {
  /** The dotted path of the input that it came from. */
  path: string;
  part: Segment;
}

/** A segment and all those within it. */
export function partsOf(segment: Segment | undefined, path = 'segment'): SegmentPart[] {
  if (!segment) return [];
  return [
    { path, part: segment },
    ...(segment.anyOf ?? []).flatMap((each, place) => partsOf(each, `${path}.anyOf.${place}`)),
    ...partsOf(segment.definition, `${path}.definition`),
  ];
}

export const engagementsIn = (segment: Segment | undefined): EngagementCondition[] =>
  partsOf(segment).flatMap(({ part }) => part.engagement ?? []);
