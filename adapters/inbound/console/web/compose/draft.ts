import {
  emailContent,
  emailForm,
  type EmailForm,
  telegramContent,
  telegramForm,
  type TelegramForm,
} from '../content/forms.js';
import { type Manner, usualManner } from '../content/manner-fields.js';
import { goTo } from '../lib/route.js';
import { fromWallTime, toWallTime } from '../lib/time.js';
import type { Audience, Broadcast, Category, Channel, Content } from '../lib/types.js';
import { leaveUnsaved, unsavedIn } from '../lib/unsaved.js';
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
    tracking: { opens: channel === 'email' && draft.trackOpens, clicks: draft.trackClicks[channel] },
  };
}

export function draftOf(broadcast: Broadcast, zone: string): Draft {
  const { channel, sender, audience, category, content, onUnknown, paid, tracking, sendAt, sendAtLocal } = broadcast;
  return {
    ...blankDraft,
    name: broadcast.name ?? '',
    silent: broadcast.silent,
    linkPreview: broadcast.linkPreview,
    ...{ channel, sender, audience, category, onUnknown, paid },
    sendAt: sendAtLocal ?? (sendAt && toWallTime(sendAt, zone)),
    byLocalTime: sendAtLocal !== null,
    ...(channel === 'email'
      ? { email: emailForm(content), trackOpens: tracking.opens }
      : { telegram: telegramForm(content) }),
    trackClicks: { ...blankDraft.trackClicks, [channel]: tracking.clicks },
  };
}

const begun = (): Partial<Draft> => unsavedIn(unsavedName());

/** Whether a copy would replace typed work in Compose. */
export const hasBegunWriting = (): boolean => 'telegram' in begun() || 'email' in begun();

export type Via = Pick<Draft, 'channel' | 'sender'>;

/** What is typed in Compose stays, and so does the channel that it was typed for. */
export function writeToList(list: string, via: Via): void {
  leaveUnsaved<Draft>(unsavedName(), { ...begun(), ...(!hasBegunWriting() && via), audience: { lists: [list] } });
  goTo('#/compose');
}

/** Opens Compose on a mail that is made from the one begun there. */
export async function writeMail(from: (begun: EmailForm) => Promise<EmailForm>): Promise<void> {
  const email = await from(emailForm(begun().email));
  const via = begun().channel === 'email' ? {} : { channel: 'email' as const, sender: defaultSender };
  leaveUnsaved<Draft>(unsavedName(), { ...begun(), ...via, email });
  goTo('#/compose');
}

export function writeToSegment(saved: string): void {
  leaveUnsaved<Draft>(unsavedName(), { ...begun(), audience: { everyone: true, segment: { saved } } });
  goTo('#/compose');
}

export function duplicate(broadcast: Broadcast, zone: string): void {
  leaveUnsaved(unsavedName(), { ...draftOf(broadcast, zone), name: '', sendAt: null });
  goTo('#/compose');
}
