export const channels = ['telegram'] as const;
export type ChannelName = (typeof channels)[number];

export const categories = ['marketing', 'urgent', 'digest', 'report'] as const;
export type Category = (typeof categories)[number];

export type FieldValue = string | number | boolean;

export interface Segment {
  funnelStageMin?: number;
  funnelStageMax?: number;
  /** No activity in that many days. Someone never seen counts as inactive. */
  inactiveDays?: number;
  fields?: Record<string, FieldValue>;
}

export type Scope = { leaderId: string } | { lists: string[] } | { everyone: true };

export type Audience = Scope & { segment?: Segment };
