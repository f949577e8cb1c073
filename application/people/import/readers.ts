import { categories, type Category, type ConsentWish } from '../../../domain/people/consent.js';
import type { FieldValue } from '../../../domain/people/field-values.js';
import { attributeFault, type Attributes, type Profile } from '../../../domain/people/profile.js';
import type { Wish } from '../../../domain/people/subscriber-rules.js';
import {
  BadCell,
  isPlaceholder,
  jsonFields,
  key,
  plain,
  saysYes,
  splitNames,
  splitTags,
  telegramId,
  wholeNumber,
  yesOrNo,
} from '../csv/values.js';
import type { Verdict } from './layouts.js';
import type { Meaning } from './meanings.js';
import { alarmIn, isPlainlyHarmless } from './warning-words.js';

/** What the cells of a row have said so far. */
export interface Draft extends Required<Pick<Wish, 'profile' | 'consent' | 'unreachableAt'>> {
  id?: string;
  bots?: Wish['bots'];
  firstName?: string;
  lastName?: string;
  attributes?: [string, FieldValue][];
  agreedAt?: number;
  optedOutAt?: number;
  bounced?: boolean;
  blockedBot?: boolean;
}

/** Throws `BadCell`. `exact`: the cell was marked as text, so no spreadsheet has changed it. */
export type Reader = (draft: Draft, text: string, exact: boolean) => void;

/** When two columns answer for one category, the stricter wins. */
const strictness: readonly (ConsentWish | undefined)[] = [undefined, 'yes', 'no', 'withdraw'];

export const answer = (draft: Draft, category: Category, wish: ConsentWish | undefined): void => {
  if (strictness.indexOf(wish) > strictness.indexOf(draft.consent[category])) draft.consent[category] = wish;
};

export function applyVerdict(draft: Draft, verdict: Exclude<Verdict, 'doubt'>): void {
  if (verdict === 'unsubscribed') answer(draft, 'marketing', 'withdraw');
  else if (verdict === 'blocklisted') for (const category of categories) answer(draft, category, 'withdraw');
  else if (verdict === 'bounced') draft.bounced = true;
  else if (verdict === 'deleted') draft.profile.deleted = true;
  else draft.profile.confirmation = 'pending';
}

const statuses: [RegExp, Exclude<Verdict, 'doubt'>][] = [
  [/^(unsubscribed|optedout|complained|отписана?|отписался|отписалась)$/, 'unsubscribed'],
  [/^(block|black)listed$/, 'blocklisted'],
  [/^(bounced|cleaned)$/, 'bounced'],
  [/^deleted$/, 'deleted'],
  [/^unconfirmed$/, 'unconfirmed'],
];

const status: Reader = (draft, text) => {
  const word = plain(text);
  const verdict = statuses.find(([pattern]) => pattern.test(word))?.[1];
  if (verdict) applyVerdict(draft, verdict);
  else if (/^(active|subscribed|enabled|активен|активна|подписана?)$/.test(word)) draft.profile.confirmation ??= null;
  else {
    throw new BadCell({ code: 'not-status' });
  }
};

const consent =
  (category: Category): Reader =>
  (draft, text) => {
    const allowed = plain(text) === 'withdrawn' ? 'withdraw' : yesOrNo(text);
    if (allowed !== undefined) answer(draft, category, allowed === true ? 'yes' : allowed || 'no');
  };

/** For a column in which "null" or a dash can only mean that there is no value. */
const unlessPlaceholder =
  (read: Reader): Reader =>
  (draft, text, exact) => {
    if (exact || !isPlaceholder(text)) read(draft, text, exact);
  };

const into = <Key extends keyof Profile>(name: Key, parse: (text: string, exact: boolean) => Profile[Key]): Reader =>
  unlessPlaceholder(({ profile }, text, exact) => ((profile as Profile)[name] = parse(text, exact)));

/** Checked at the cell, so that a column whose meaning was inferred can pass a bad one over. */
const checkedInto = <Key extends keyof Attributes>(name: Key, parse: (text: string) => Profile[Key]): Reader =>
  into(name, (text) => {
    const value = parse(text);
    const fault = attributeFault(name, value);
    if (fault) throw new BadCell(fault);
    return value;
  });

const intoLists = (split: (text: string) => string[]): Reader =>
  unlessPlaceholder(({ profile }, text) => (profile.lists = [...(profile.lists ?? []), ...split(text)]));

function role(text: string): Profile['role'] {
  if (['leader', 'лидер'].includes(plain(text))) return 'leader';
  if (['member', 'участник', 'партнер', 'подписчик'].includes(plain(text))) return 'member';
  throw new BadCell({ code: 'not-role' });
}

const asWritten = (text: string): string => text;

export function readersFor(date: (text: string) => number): Record<Meaning, Reader> {
  function pastDate(text: string): number {
    const at = date(text);
    if (at < 0) throw new BadCell({ code: 'time-too-early' });
    return at;
  }

  /** Tools mark an opt-out, a bounce or a block with a yes, a word for it, a count, or the time when it happened. */
  const mark =
    (note: (draft: Draft, at: number | undefined) => void): Reader =>
    (draft, text) => {
      if (isPlainlyHarmless(text)) return;
      if (!saysYes(text) && !/[1-9]/.test(text) && !alarmIn(text) && !/^(x|х|hard)$/i.test(text)) {
        throw new BadCell({ code: 'not-mark' });
      }
      let at: number | undefined;
      try {
        at = pastDate(text);
      } catch (error) {
        // The mark stands without its time.
        if (!(error instanceof BadCell)) throw error;
      }
      note(draft, at);
    };

  const joinedAt = checkedInto('joinedAt', date);
  return {
    id: unlessPlaceholder((draft, text, exact) => (draft.id = key(text, exact))),
    name: into('name', asWritten),
    first_name: unlessPlaceholder((draft, text) => (draft.firstName = `${draft.firstName ?? ''} ${text}`.trim())),
    last_name: unlessPlaceholder((draft, text) => (draft.lastName = text)),
    telegram_id: into('telegramId', telegramId),
    username: checkedInto('username', asWritten),
    email: into('email', (text) => text.replace(/^mailto:/i, '')),
    language: into('language', asWritten),
    timezone: checkedInto('timezone', asWritten),
    role: into('role', role),
    is_leader: unlessPlaceholder(({ profile }, text) => yesOrNo(text) && (profile.role = 'leader')),
    leader_id: into('leaderId', key),
    magnet_parent_id: into('magnetParentId', key),
    funnel_stage: into('funnelStage', wholeNumber),
    last_active_at: into('activeAt', date),
    joined_at(draft, text, exact) {
      const earlier = draft.profile.joinedAt;
      joinedAt(draft, text, exact);
      if (earlier) draft.profile.joinedAt = Math.min(earlier, draft.profile.joinedAt ?? earlier);
    },
    source: into('source', asWritten),
    lists: intoLists(splitNames),
    tags: intoLists(splitTags),
    attributes: unlessPlaceholder(
      (draft, text) => (draft.attributes = [...(draft.attributes ?? []), ...jsonFields(text)]),
    ),
    status: unlessPlaceholder(status),
    optin_marketing: consent('marketing'),
    consented_at: unlessPlaceholder((draft, text) => (draft.agreedAt = Math.max(draft.agreedAt ?? 0, pastDate(text)))),
    consent_marketing: consent('marketing'),
    consent_urgent: consent('urgent'),
    consent_digest: consent('digest'),
    consent_report: consent('report'),
    opted_out: mark((draft, at) => {
      applyVerdict(draft, 'unsubscribed');
      draft.optedOutAt ??= at;
    }),
    bounced: mark((draft, at) => {
      draft.bounced = true;
      if (at !== undefined) draft.unreachableAt.email ??= at;
    }),
    blocked_bot: mark((draft, at) => {
      draft.blockedBot = true;
      if (at !== undefined) draft.unreachableAt.telegram ??= at;
    }),
    vestnik_left_lists: into('leftLists', splitNames),
    vestnik_unconfirmed: ({ profile }, text) => yesOrNo(text) && (profile.confirmation = 'pending'),
    vestnik_language: into('language', asWritten),
    vestnik_telegram_unreachable_at: (draft, text) => (draft.unreachableAt.telegram = date(text)),
    vestnik_email_unreachable_at: (draft, text) => (draft.unreachableAt.email = date(text)),
    vestnik_username: into('username', asWritten),
    vestnik_timezone: into('timezone', asWritten),
    vestnik_joined_at: into('joinedAt', date),
  };
}
