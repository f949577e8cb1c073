import { z } from 'zod';
import { checkLink } from './formatted-text.js';
import { badRequest } from './refusal.js';
import type { InlineButton, MessageBody } from './types.js';

const MAX_BUTTONS = 100;
const MAX_ROW = 8;
const MAX_CALLBACK_BYTES = 64;

const otherActions = [
  'web_app',
  'login_url',
  'switch_inline_query',
  'switch_inline_query_current_chat',
  'switch_inline_query_chosen_chat',
  'copy_text',
  'callback_game',
  'pay',
];

const inlineButton = z.looseObject({
  text: z.string(),
  url: z.string().optional(),
  callback_data: z.string().optional(),
});

export const markupSchema = z
  .object({
    inline_keyboard: z.array(z.array(inlineButton)).optional(),
    keyboard: z.array(z.array(z.union([z.string(), z.object({ text: z.string() })]))).optional(),
    remove_keyboard: z.boolean().optional(),
    force_reply: z.boolean().optional(),
  })
  .optional();

type Markup = z.infer<typeof markupSchema>;

/** The buttons that stay attached to a message. */
export function checkedButtons(markup: Markup): MessageBody {
  const rows = markup?.inline_keyboard?.filter((row) => row.length > 0) ?? [];
  if (rows.length === 0) return {};
  const buttons = rows.flat();
  if (buttons.length > MAX_BUTTONS || rows.some((row) => row.length > MAX_ROW)) {
    throw badRequest('reply markup is too long');
  }
  buttons.forEach(checkButton);
  return { reply_markup: { inline_keyboard: rows } };
}

function checkButton(button: InlineButton): void {
  if (button.text.trim() === '') throw badRequest("can't parse inline keyboard button: Text must be non-empty");
  if (button.url) {
    checkLink('inline keyboard button URL', button.url);
  } else if (button.callback_data) {
    if (Buffer.byteLength(button.callback_data) > MAX_CALLBACK_BYTES) throw badRequest('BUTTON_DATA_INVALID');
  } else if (!otherActions.some((action) => action in button)) {
    throw badRequest("can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard");
  }
}

/** The labels of the keyboard under the input field: empty to remove it, undefined to leave it alone. */
export function replyKeyboard(markup: Markup): string[][] | undefined {
  if (markup?.remove_keyboard) return [];
  return markup?.keyboard?.map((row) => row.map((key) => (typeof key === 'string' ? key : key.text)));
}
