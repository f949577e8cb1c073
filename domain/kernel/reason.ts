/**
 * Every reason, with the English that programs get: in the API, in exports and in the log. People read the tables of
 * their own door. A `{name}` is one of the reason's values, its `detail` or its `cause`. Of several sentences, the first
 * whose blanks can all be filled is used. Programs match on these words, so a released sentence never changes.
 */
export const sentences = {
  // Why someone was left out or skipped.
  unreachable: ['Not reachable by {channel}', 'No longer reachable'],
  'no-address': ['Not reachable by {channel}', 'No longer reachable'],
  deleted: ['Not reachable by {channel}', 'Deleted'],
  erased: ['Erased'],
  'no-consent': ['No consent to {category}', 'Never consented'],
  'consent-withdrawn': ['No consent to {category}', 'Consent withdrawn'],
  'bot-muted': ['Has muted this bot'],
  unconfirmed: ['Has not confirmed their address'],
  'source-policy': ["Their source's policy forbids {category}", 'Not allowed for their source'],
  'same-person': ['They get it under another id'],
  'left-audience': ['No longer in the audience'],
  'frequency-cap': ['Has had as many messages as the frequency cap allows'],
  'quiet-hours': ['Waits for the end of their quiet hours'],
  'local-time': ['Waits for that time in their zone'],
  cancelled: ['Cancelled'],
  recalled: ['Recalled'],
  'refused-once-personalised': ['Refused once personalised: {refusal}'],

  // Doubts, and how they ended.
  'sender-stopped': ['The sender stopped during the attempt'],
  'not-repeated': ['An attempt was in doubt and was not repeated: {cause}'],
  'resolved-as-sent': ['In doubt; resolved as sent'],
  'resolved-by-discarding': ['In doubt; resolved by discarding'],

  // Why a whole job stopped.
  'same-failure': ['{count} recipients in a row: {cause}'],
  'recipients-unknown-to-bot': [
    "The first {count} recipients are unknown to this bot ({cause}). Is the token another bot's?",
  ],
  'bounce-spike': [
    'Receiving servers blocked {blocked} of {sent} recent mails ({status}). Check SPF, DKIM, DMARC and blocklists, then resume',
  ],
  'author-not-leader': ['Its author is no longer a leader. Resume it to send it all the same, or cancel it'],
  'author-suspended': ['Its author is suspended. It goes on when they are reinstated'],
  rejected: ['An administrator rejected it: {detail}'],
  'dead-address-run': [
    '{domain} called {dead} of {tried} addresses in a row dead, and may be blocking us. Nobody there is suppressed. Check, then resume',
  ],
  'held-after-restore': ['Held after a restore: it may have gone out since the backup'],
  'email-off': ['Email is off: set SMTP_URL and MAIL_FROM'],
  'public-url-unset': ['VESTNIK_PUBLIC_URL is not set, and {detail} needs it'],
  'content-invalid': ['{detail}'],
  'file-missing': ['An uploaded file is missing: upload it again'],
  'file-unreadable': ['Cannot read an uploaded file: {detail}'],
  'unexpected-error': ['Unexpected error: {detail}'],

  // Why due work makes no progress.
  'no-sender': ['No process with the sender role drives this lane'],
  'sender-just-started': ['The sender has only just started. If this lasts, it keeps restarting: see its log'],
  'provider-down': ['The provider cannot be used: {cause}'],
  'provider-asks-to-wait': ['The provider told us to wait'],
  'store-unavailable': ['{detail}'],
  'checks-too-slow': ['The read models answer too slowly for consent to be checked in time'],
  'job-kind-unknown': ['Job {job} is a {kind}, which this version cannot send. Upgrade Vestnik'],
  'stalled-unexplained': ['Job {job} does not move; see the log', 'The sender cannot read its queue; see the log'],

  // Posts, recalls and corrections.
  expired: ['Expired before it could be sent (last trouble: {cause})', 'Expired before it could be sent'],
  'previous-occurrence-pending': ['Skipped: the previous occurrence was still being tried'],
  'due-after-backup': ['It fell due after the backup that was restored'],
  'post-author-suspended': ['Its author was suspended. Retry it once they are reinstated'],
  'post-id-unknown': ["The post's message id is not known"],
  'copy-id-unknown': ["The copy's message id is not known"],
  'chat-unknown': ['The chat is not known'],
  'telegram-id-removed': ['No Telegram id any more'],
  'became-supergroup': ['The group has become a supergroup, where the bot cannot reach its earlier messages'],
  'album-partly-left': ["{left} of the album's {items} items are left. {cause}"],
  undeletable: [
    'Telegram lets a bot delete a message only for 48 hours, and only while it has the right to ({detail})',
  ],

  // The way to Telegram. `setting` is given when a further bot has its own, such as TELEGRAM_PROXY__SHOP.
  'telegram-unreachable': ['Cannot connect to Telegram ({detail})', 'Cannot connect to Telegram (no cause given)'],
  'telegram-connection-broke': ['The connection to Telegram broke ({detail})'],
  'telegram-timeout': ['Telegram did not answer within {seconds} s'],
  'telegram-reply-unreadable': ["Telegram's reply was unreadable"],
  'telegram-error': ['Telegram answered {status}: {detail}'],
  'telegram-redirects': [
    '{setting} redirects ({status}): set it to the final address',
    'TELEGRAM_API_ROOT redirects ({status}): set it to the final address',
  ],
  'proxy-failed': [
    'Cannot connect to Telegram through {setting} ({detail})',
    'Cannot connect to Telegram through TELEGRAM_PROXY ({detail})',
  ],
  'turned-away': ['A proxy or firewall in front of Telegram answered {status}'],
  'request-too-large': ['A proxy in front of Telegram answered 413: the message or its files are too large for it'],
  'paid-not-allowed': ['This bot may not send paid broadcasts: turn them on in @BotFather ({detail})'],
  'stars-run-out': ['The bot has too few Stars for a paid broadcast: top up its balance ({detail})'],
  'bot-frozen': ['Telegram has frozen the bot: its owner can appeal through @SpamBot ({detail})'],
  'token-rejected': ['Telegram rejected the bot token ({status} {detail})'],
  'call-stopped': ['The call was stopped'],
  'bot-busy': ['The bot is too busy'],
  'album-in-doubt': ['Part of the album may have arrived: {detail}'],
  'chat-moved': ['The chat has moved to another id'],

  // Telegram's refusals, in its own words.
  'blocked-bot': ['{detail}', 'blocked'],
  'account-deleted': ['{detail}'],
  'bot-not-started': ['{detail}', 'Has not started this bot'],
  'chat-not-found': ['{detail}'],
  'bot-not-in-chat': ['{detail}'],
  'no-right-to-pin': ['{detail}'],
  'no-right-to-post': ['{detail}'],
  'topic-closed': ['{detail}'],
  'message-gone': ['{detail}'],
  uneditable: ['{detail}'],
  'file-unknown': ['{detail}'],
  'file-not-fetched': ['{detail}'],
  'too-many-requests': ['{detail}'],
  'telegram-refused': ['{detail}'],

  // The mail relay, mostly in its own words.
  'relay-unreachable': ['{detail}'],
  'relay-silent': ['No reply to the mail: {detail}'],
  'relay-deferred': ['{detail}'],
  'relay-refused': ['{detail}'],
  'relay-quota': ['{detail}'],
  'relay-ascii-only': ['The relay takes only ASCII addresses: it does not offer SMTPUTF8'],
  'no-such-mailbox': ['{detail}'],
  'mailbox-full': ['{detail}'],

  // Why an address is no longer written to, if no attempt of ours found it out.
  bounced: ['Bounced: {status}'],
  complained: ['Complained of a mail'],
  suppressed: ['suppressed'],
  reported: ['reported'],

  // Webhooks.
  'webhook-refused': ['The endpoint answered {status}'],
  'webhook-redirects': ['The endpoint answered {status}, and no redirect is followed'],
  'webhook-gone': ['The endpoint answered 410, which asks for no more requests'],
  'webhook-timeout': ['The endpoint did not answer within {seconds} s'],
  'webhook-unreachable': ['No connection to the endpoint: {detail}'],
  'webhook-slow': ['The endpoint took {seconds} s to answer'],
  'webhook-behind': ['An event has waited {seconds} s for its turn'],
  'webhook-held': ['Held after a restore: some events may have been sent since the backup'],

  // Dead letters.
  'deal-without-chat': ['The deal had no chat within {seconds} s'],
  'record-invalid': ['{detail}'],

  'not-given': ['No reason was given'],
  /** Stands for all the rare reasons in a count. */
  various: ['Other reasons'],
  /** Words that an earlier version stored, and that fit no code. */
  other: ['{detail}'],
} as const satisfies Record<string, readonly [string, ...string[]]>;

export type ReasonCode = keyof typeof sentences;

export const reasonCodes = Object.keys(sentences) as [ReasonCode, ...ReasonCode[]];

/** Why something did not go as asked. It is stored, so it holds no address, token or message text. */
export interface Reason {
  code: ReasonCode;
  values?: Record<string, string | number>;
  /** A provider's or a library's own words, which are never translated. */
  detail?: string;
  /** The reason behind this one. */
  cause?: Reason;
}

export const notGiven: Reason = { code: 'not-given' };

export const blank = /\{(\w+)\}/g;

/** Words a reason with the first template whose blanks it can fill. `wordCause` words the reason behind it. */
export function fillIn(templates: readonly string[], reason: Reason, wordCause: (cause: Reason) => string): string {
  const { values, detail, cause } = reason;
  const parts: Partial<Record<string, string | number>> = { ...values, detail, cause: cause && wordCause(cause) };
  // A refusal's code reads well enough without its dashes.
  if (typeof parts.refusal === 'string') parts.refusal = parts.refusal.replaceAll('-', ' ');
  const fits = (template: string): boolean =>
    [...template.matchAll(blank)].every(([, name = '']) => parts[name] !== undefined);
  const template = templates.find(fits) ?? templates.at(-1) ?? '';
  return template.replace(blank, (_, name: string) => String(parts[name] ?? ''));
}

export const sentenceOf = (reason: Reason): string => fillIn(sentences[reason.code], reason, sentenceOf);

/** Equal for reasons that say the same thing, so that they can be counted together. */
export const keyOf = (reason: Reason): string => `${reason.code} ${sentenceOf(reason)}`;

/** A reason as programs get it. `reasonParts` is the reason, then the one behind it, and so on. */
export interface ShownReason {
  reason: string;
  reasonCode: ReasonCode;
  reasonParts: Omit<Reason, 'cause'>[];
}

const partsOf = ({ cause, ...own }: Reason): ShownReason['reasonParts'] => [own, ...(cause ? partsOf(cause) : [])];

export const showReason = (reason: Reason): ShownReason => ({
  reason: sentenceOf(reason),
  reasonCode: reason.code,
  reasonParts: partsOf(reason),
});
