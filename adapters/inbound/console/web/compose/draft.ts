import {
  emailContent,
  emailForm,
  type EmailForm,
  telegramContent,
  telegramForm,
  type TelegramForm,
} from '../content/forms.js';
import { type Manner, usualManner } from '../content/manner-fields.js';
import { fromWallTime, toWallTime } from '../lib/time.js';
import type { Audience, Broadcast, Category, Channel, Content } from '../lib/types.js';
import { defaultSender } from '../ui/senders.js';

export interface Draft extends Manner {
  name: string;
  channel: Channel;
  sender: string;
  audience: Audience;
  category: Category;
  telegram: TelegramForm;
  email: EmailForm;
  /** A wall time in the service's zone. Null means now. */
  sendAt: string | null;
  /** `sendAt` is on each person's own clock instead. */
  byLocalTime: boolean;
  onUnknown: 'resend' | 'hold';
  paid: boolean;
  trackOpens: boolean;
  trackClicks: Record<Channel, boolean>;
}

/** A new broadcast and each saved draft keep their unsaved work apart, so that none is typed over another. */
export const unsavedName = (id?: string): string => (id === undefined ? 'compose' : `compose:${id}`);

export const blankDraft: Draft = {
  name: '',
  channel: 'telegram',
  sender: defaultSender,
  audience: { everyone: true },
  category: 'marketing',
  telegram: telegramForm(),
  email: emailForm(),
  sendAt: null,
  byLocalTime: false,
  onUnknown: 'resend',
  paid: false,
  ...usualManner,
  trackOpens: true,
  trackClicks: { telegram: false, email: true },
};

export const contentOf = (draft: Draft): Content =>
  draft.channel === 'email' ? emailContent(draft.email) : telegramContent(draft.telegram);

export const hasAudience = ({ everyone, lists = [], leaderId }: Audience): boolean =>
  everyone ?? (lists.length > 0 || Boolean(leaderId));

export const isWritten = (draft: Draft): boolean => Object.keys(contentOf(draft)).length > 0;

export const mannerOf = ({ channel, silent, linkPreview }: Draft): Manner =>
  channel === 'telegram' ? { silent, linkPreview } : usualManner;

export const isPaid = ({ paid, channel }: Draft): boolean => paid && channel === 'telegram';

export const timesOf = ({ sendAt, byLocalTime }: Draft, zone: string): Pick<Broadcast, 'sendAt' | 'sendAtLocal'> => ({
  sendAt: sendAt && !byLocalTime ? fromWallTime(sendAt, zone) : null,
  sendAtLocal: sendAt && byLocalTime ? sendAt : null,
});

export const trackingOf = ({ channel, trackOpens, trackClicks }: Draft): Broadcast['tracking'] => ({
  opens: channel === 'email' && trackOpens,
  clicks: trackClicks[channel],
});

export function requestOf(draft: Draft, zone: string): object {
  const { channel, sender, audience, category, onUnknown } = draft;
  return {
    channel,
    sender,
    audience,
    category,
    onUnknown,
    name: draft.name,
    content: contentOf(draft),
    paid: isPaid(draft),
    ...mannerOf(draft),
    ...timesOf(draft, zone),
    tracking: trackingOf(draft),
  };
}

type Message = Pick<Broadcast, 'channel' | 'sender' | 'category' | 'content' | 'tracking'>;

/** A draft with only the parts that a broadcast and a sequence's step have in common. */
export const draftOfMessage = ({ channel, sender, category, content, tracking }: Message): Draft => ({
  ...blankDraft,
  ...{ channel, sender, category },
  ...(channel === 'email'
    ? { email: emailForm(content), trackOpens: tracking.opens }
    : { telegram: telegramForm(content) }),
  trackClicks: { ...blankDraft.trackClicks, [channel]: tracking.clicks },
});

export function draftOf(broadcast: Broadcast, zone: string): Draft {
  const { name, audience, silent, linkPreview, onUnknown, paid, sendAt, sendAtLocal } = broadcast;
  return {
    ...draftOfMessage(broadcast),
    ...{ audience, silent, linkPreview, onUnknown, paid },
    name: name ?? '',
    sendAt: sendAtLocal ?? (sendAt && toWallTime(sendAt, zone)),
    byLocalTime: sendAtLocal !== null,
  };
}
