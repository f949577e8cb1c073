import {
  emailContent,
  type EmailForm,
  emailForm,
  telegramContent,
  type TelegramForm,
  telegramForm,
} from '../content/forms.js';
import { goTo } from '../lib/route.js';
import { readStored, writeStored } from '../lib/storage.js';
import { fromWallTime, toWallTime } from '../lib/time.js';
import type { Audience, Broadcast, Category, Channel, Content } from '../lib/types.js';

export interface Draft {
  /** Of its copy on the server, once it has one. */
  id: string | null;
  channel: Channel;
  audience: Audience;
  category: Category;
  telegram: TelegramForm;
  email: EmailForm;
  /** A wall time in the service's zone. Null means now. */
  sendAt: string | null;
  onUnknown: 'resend' | 'hold';
  paid: boolean;
  trackOpens: boolean;
  trackClicks: Record<Channel, boolean>;
}

export const draftName = 'compose';

export const blankDraft: Draft = {
  id: null,
  channel: 'telegram',
  audience: { everyone: true },
  category: 'marketing',
  telegram: telegramForm(),
  email: emailForm(),
  sendAt: null,
  onUnknown: 'resend',
  paid: false,
  trackOpens: true,
  trackClicks: { telegram: false, email: true },
};

export const contentOf = (draft: Draft): Content =>
  draft.channel === 'email' ? emailContent(draft.email) : telegramContent(draft.telegram);

export const hasAudience = ({ everyone, lists = [], leaderId }: Audience): boolean =>
  everyone ?? (lists.length > 0 || Boolean(leaderId));

export const isWritten = (draft: Draft): boolean => Object.keys(contentOf(draft)).length > 0;

export const isPaid = ({ paid, channel }: Draft): boolean => paid && channel === 'telegram';

export function requestOf(draft: Draft, zone: string): object {
  const { channel, audience, category, onUnknown, sendAt } = draft;
  return {
    channel,
    audience,
    category,
    onUnknown,
    content: contentOf(draft),
    paid: isPaid(draft),
    sendAt: sendAt ? fromWallTime(sendAt, zone) : null,
    tracking: { opens: channel === 'email' && draft.trackOpens, clicks: draft.trackClicks[channel] },
  };
}

const storedDraft = (): Draft => ({ ...blankDraft, ...(readStored(draftName) as Partial<Draft> | null) });

/** Whether opening that broadcast in Compose would replace other typed work. */
export const holdsOtherWork = (id: string): boolean => isWritten(storedDraft()) && storedDraft().id !== id;

/** What is typed in Compose stays. */
export function writeToList(list: string): void {
  writeStored(draftName, { ...storedDraft(), audience: { lists: [list] } });
  goTo('#/compose');
}

/** A draft is opened to be changed; any other broadcast is copied. */
export function openInCompose(broadcast: Broadcast, zone: string): void {
  const { id, status, channel, audience, category, content, onUnknown, paid, tracking, sendAt } = broadcast;
  const draft: Draft = {
    ...blankDraft,
    channel,
    audience,
    category,
    onUnknown,
    paid,
    ...(status === 'draft' && { id, sendAt: sendAt && toWallTime(sendAt, zone) }),
    ...(channel === 'email'
      ? { email: emailForm(content), trackOpens: tracking.opens }
      : { telegram: telegramForm(content) }),
    trackClicks: { ...blankDraft.trackClicks, [channel]: tracking.clicks },
  };
  if (storedDraft().id !== id) writeStored(draftName, draft);
  goTo('#/compose');
}
