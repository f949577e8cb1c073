import { createHash } from 'node:crypto';
import { storeButton, storedButton } from '../../../domain/content/answer-button.js';
import { answerCallback, type FieldsToSet, type TelegramContent } from '../../../domain/content/telegram-content.js';
import type { App } from '../../runtime/app.js';
import { execute, load } from '../../runtime/streams.js';
import { digest, sameDigest, type Sign } from '../../runtime/tokens.js';

/** Whom a button is good for: one Telegram account, or anyone who sees the post that it stands under. */
export type Tapper = number | null | 'anyone';

/** The callback data of the content's answer buttons, in their order. Undefined when it has none. */
export type CallbacksFor = (tapper: Tapper) => string[] | undefined;

const idLength = 24;

const signed = (sign: Sign, id: string, tapper: Tapper): string =>
  id + digest(sign, 'answer-button', `${id}/${String(tapper)}`, idLength);

/** Call before any copy that has them is sent. */
export async function storeAnswerButtons(app: App, { buttons = [] }: TelegramContent): Promise<CallbacksFor> {
  const ids: string[] = [];
  for (const { set } of buttons.flat()) {
    if (!set) continue;
    const id = createHash('sha256').update(JSON.stringify(set)).digest('hex').slice(0, idLength);
    await execute(app, storedButton, id, (stored) => storeButton(stored, set));
    ids.push(id);
  }
  if (ids.length === 0) return () => undefined;
  const { sign } = await app.installation();
  return (tapper) => ids.map((id) => answerCallback + signed(sign, id, tapper));
}

/** `data` is what follows the prefix. Undefined for a button that is forged, or was sent to someone else. */
export async function readAnswerButton(app: App, data: string, tapper: Tapper): Promise<FieldsToSet | undefined> {
  const id = data.slice(0, idLength);
  const genuine = sameDigest(data, signed((await app.installation()).sign, id, tapper));
  return genuine ? (await load(app, storedButton, id)).state : undefined;
}
