export const channels = ['telegram', 'email'] as const;
export type ChannelName = (typeof channels)[number];

export const categories = ['marketing', 'urgent', 'digest', 'report'] as const;
export type Category = (typeof categories)[number];

export type FieldValue = string | number | boolean;

/** Inclusive. The bounds are numbers, or dates as text. */
export interface FieldRange {
  min?: number | string;
  max?: number | string;
}

export type FieldCondition = FieldValue | { in: FieldValue[] } | { present: boolean } | FieldRange;

export interface Segment {
  funnelStageMin?: number;
  funnelStageMax?: number;
  /** No activity in that many days. Someone never seen counts as inactive. */
  inactiveDays?: number;
  fields?: Record<string, FieldCondition>;
}

export type Scope = { leaderId: string } | { lists: string[] } | { everyone: true };

export type Audience = Scope & { excludeLists?: string[]; segment?: Segment };
