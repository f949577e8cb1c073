import { type Manner, type TelegramContent, weightOf } from '../../../domain/content/telegram-content.js';
import { checkContent } from '../../../domain/content/telegram-limits.js';
import { telegramSizeFault } from '../../../domain/content/template-check.js';
import { personalise } from '../../../domain/content/template.js';
import { isRussian } from '../../../domain/kernel/language.js';
import type { Reason } from '../../../domain/kernel/reason.js';
import { ok, type Refusal, type Result } from '../../../domain/kernel/result.js';
import type { Category } from '../../../domain/people/consent.js';
import type { SubscriberRow } from '../../../projections/people/subscribers.js';
import type { Dispatch } from '../../ports/channel.js';
import type { TelegramSend } from '../../ports/telegram-operation.js';

interface Message extends Manner {
  content: TelegramContent;
  /** Null for a single message that needs no consent. */
  category: Category | null;
  paid: boolean;
}

const unsubscribeLabel = (language: string | null): string =>
  language === null || isRussian(language) ? '🔕 Отписаться' : '🔕 Unsubscribe';

/** One person's copy. It is refused when their own values make it something that Telegram would not take. */
export function renderFor(
  person: SubscriberRow,
  message: Message,
  callbacks?: string[],
): Result<Dispatch<TelegramSend>> {
  const { content, category, paid, silent, linkPreview } = message;
  const tooLarge = telegramSizeFault(content, person);
  if (tooLarge) return tooLarge;
  const personal = personalise(content, person);
  const checked = checkContent(personal);
  if (!checked.ok) return checked;
  const weight = weightOf(content);
  const label = category === 'marketing' && weight === 1 ? unsubscribeLabel(person.language) : undefined;
  const operation = {
    type: 'telegram-send',
    content: personal,
    unsubscribeLabel: label,
    silent,
    linkPreview,
    callbacks,
  } as const;
  return ok({ address: String(person.telegramId), operation, weight, paid });
}

/** From the code, since the message may quote the person's own values. */
export const refusedOncePersonalised = ({ code }: Refusal): Reason => ({
  code: 'refused-once-personalised',
  values: { refusal: code },
});
