import { emailForm, type EmailForm } from '../content/forms.js';
import { goTo } from '../lib/route.js';
import type { Broadcast } from '../lib/types.js';
import { leaveUnsaved, unsavedIn } from '../lib/unsaved.js';
import { say } from '../lib/words.js';
import { ask } from '../ui/ask.js';
import { defaultSender } from '../ui/senders.js';
import { type Draft, draftOf, unsavedName } from './draft.js';

// How other screens hand work to Compose.

const begun = (): Partial<Draft> => unsavedIn(unsavedName());

/** Whether a copy would replace typed work in Compose. */
const hasBegunWriting = (): boolean => 'telegram' in begun() || 'email' in begun();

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

export async function copyToCompose(broadcast: Broadcast, zone: string): Promise<void> {
  if (hasBegunWriting()) {
    const title = say('Заменить неотправленный текст в редакторе?', 'Replace the unsent text in Compose?');
    await ask(title, say('Он не сохранён.', 'It is not saved.'), { yes: say('Заменить', 'Replace it') });
  }
  leaveUnsaved(unsavedName(), { ...draftOf(broadcast, zone), name: '', sendAt: null });
  goTo('#/compose');
}
